package tiers

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/storage/pages"
	"github.com/base/base/internal/tiers/backup"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/internal/tiers/safety"
)

// Check reads the whole store, verifying its checksums and that its indexes agree.
func (t *Tier) Check(ctx context.Context) error {
	store, err := t.storeToRead(ctx)
	if err == nil {
		err = store.Check(ctx)
	}
	return t.explain(err)
}

// Displaced returns the folders of other stores that were found mixed in with the tier's.
func (t *Tier) Displaced() []string { return pages.Dir{Path: t.StoreDir()}.Displaced() }

// Compact gives back the space of removed data now, and returns the store's
// size in bytes before and after. It creates no store.
func (t *Tier) Compact(ctx context.Context) (before, after int64, err error) {
	if err := t.adoptIfNeeded(ctx); err != nil || !graph.Exists(t.StoreDir()) {
		return 0, 0, err
	}
	err = t.commit(ctx, func(store *graph.Store, _ *pendingWrite) (err error) {
		if before, err = store.Size(); err == nil {
			err = store.Compact(ctx)
		}
		if err == nil {
			after, err = store.Size()
		}
		return err
	})
	return before, after, cmp.Or(err, t.update(ctx, func(*graph.Tx) error { return nil })) // for the safety copy
}

// Backup writes the whole tier as sorted N-Quads with a checksum, and returns
// the number of quads. It blocks no writer.
func (t *Tier) Backup(ctx context.Context, w io.Writer) (quads int, err error) {
	err = t.View(ctx, func(tx *graph.Tx) error {
		empty, err := emptyGraphs(tx)
		if err == nil {
			quads, err = backup.Write(ctx, w, tx.Sorted(), empty...)
		}
		return err
	})
	return quads, err
}

// emptyGraphs returns the named graphs that have no quads, sorted.
func emptyGraphs(tx *graph.Tx) (empty []rdf.Term, err error) {
	names, err := tx.Graphs()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if used, err := tx.Has(graph.Pattern{Graph: name}); err != nil {
			return nil, err
		} else if !used {
			empty = append(empty, name)
		}
	}
	slices.SortFunc(empty, func(a, b rdf.Term) int { return strings.Compare(a.String(), b.String()) })
	return empty, nil
}

// Replacement is the outcome of giving a tier new content.
type Replacement struct {
	Quads    int      `json:"quads"`
	SetAside string   `json:"setAside"` // the folder that keeps the old store; "" if there was none
	Loops    []string `json:"loops"`    // slugs of open loops that only the safety copy had
}

// Restore replaces the tier's content with a backup, even if its store no
// longer opens. The open loops that the backup lacks are left for
// [Set.RestoreSafetyCopy].
func (t *Tier) Restore(ctx context.Context, file io.ReadSeeker) (Replacement, error) {
	var batch graph.Batch
	empty, err := backup.Read(ctx, file, batch.Add)
	if err == nil {
		err = each(empty, batch.AddGraph)
	}
	if err != nil {
		return Replacement{}, err
	}
	r := Replacement{Quads: batch.Len(), Loops: []string{}}
	err = t.clearingTheWay(func() error {
		return t.replace(ctx, "restore", &r, func(store *graph.Store) error { return store.Replace(ctx, &batch, r.SetAside) })
	})
	if err != nil {
		return Replacement{}, err
	}
	k := t.keeper()
	_ = each(k.Lost(), safety.Copy.SetAside) // the user has chosen what the tier should hold
	for _, c := range k.Aside() {
		r.Loops = append(r.Loops, t.missingLoops(ctx, c)...)
	}
	slices.Sort(r.Loops)
	r.Loops = slices.Compact(r.Loops)
	return r, nil
}

// missingLoops returns the slugs that merging a copy would bring back. It only
// feeds a reminder, so what cannot be read is left out.
func (t *Tier) missingLoops(ctx context.Context, c safety.Copy) (slugs []string) {
	saved, _ := c.Items(ctx)
	_ = t.View(ctx, func(tx *graph.Tx) error {
		plan, err := safety.PlanMerge(tx, saved)
		slugs = item.Slugs(slices.DeleteFunc(plan.Nodes, func(n ops.Node) bool { return !item.IsOpen(n) }))
		return err
	})
	return slugs
}

// Repair rebuilds a damaged store from what can still be read of it, and then
// takes the open loops that it lost from the safety copy.
func (t *Tier) Repair(ctx context.Context) (Replacement, error) {
	var r Replacement
	err := t.replace(ctx, "repair", &r, func(store *graph.Store) (err error) {
		r.Quads, err = store.Repair(ctx, r.SetAside)
		return err
	})
	if lost := t.keeper().Lost(); err == nil && len(lost) > 0 {
		var recovery Recovery
		recovery, err = t.recoverFrom(ctx, lost[:1])
		r.Loops = recovery.Restored
	}
	return r, err
}

// replace runs a swap of the store's whole content, having chosen r.SetAside.
// The safety copy of the old content then counts as lost.
func (t *Tier) replace(ctx context.Context, reason string, r *Replacement, swap func(*graph.Store) error) error {
	return t.commit(ctx, func(store *graph.Store, w *pendingWrite) (err error) {
		if files.IsDir(t.StoreDir()) {
			r.SetAside, err = t.asidePath(reason)
		}
		if err == nil {
			err = swap(store)
		}
		if w.Whole = true; err == nil {
			if w.unsaved = each(t.keeper().Current(), func(c safety.Copy) error { _, err := c.Detach(); return err }); w.unsaved == nil {
				w.turn, w.unsaved = t.safetyTurn(ctx, "")
			}
		}
		return err
	})
}

// clearingTheWay runs a restoring write. If that fails because something other
// than a store has the store's place, it sets that aside and tries again.
func (t *Tier) clearingTheWay(write func() error) error {
	err := write()
	if err == nil || !t.isObstructed() {
		return err
	}
	aside, err := t.asidePath("restore")
	if err != nil {
		return err
	}
	if err := os.Rename(t.StoreDir(), aside); err != nil {
		return t.explainWrite(err)
	}
	t.set.Notice("%s was not a store, and was moved to %s", t.StoreDir(), aside)
	return write()
}

// isObstructed reports whether the store's place has a file, or a folder of
// other files. Every writer makes the lock file first, so none is at work there.
func (t *Tier) isObstructed() bool {
	dir := t.StoreDir()
	entries, _ := os.ReadDir(dir)
	foreign := len(entries) > 0 && !graph.Exists(dir) && !files.IsRegular(filepath.Join(dir, "LOCK"))
	return !isLink(dir) && (foreign || files.IsRegular(dir))
}
