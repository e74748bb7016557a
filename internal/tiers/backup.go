package tiers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage/pages"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers/backup"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/internal/tiers/safety"
)

// Backup writes the whole tier as sorted N-Quads with a checksum, and returns
// the number of quads. It blocks no writer.
func (t *Tier) Backup(ctx context.Context, w io.Writer) (quads int, err error) {
	err = t.View(ctx, func(tx *graph.Tx) error {
		empty, err := emptyGraphs(tx)
		if err == nil {
			quads, err = backup.Write(ctx, w, tx.Sorted(), backup.Label{Tier: t.Name(), Store: pages.Lineage(tx.Revision()), EmptyGraphs: empty})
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

// readBackup tells the tier of a backup made by 0.1.0 from the graphs that it has.
func readBackup(ctx context.Context, r io.Reader) (*graph.Batch, backup.Label, error) {
	batch, global, tier := new(graph.Batch), (&Tier{global: true}).Graph(), ""
	label, err := backup.Read(ctx, r, func(quad rdf.Quad) error {
		if quad.Graph == global {
			tier = GlobalName
		} else if tier == "" && strings.HasPrefix(quad.Graph.Value(), ops.Namespace+"graph/ws/") {
			tier = WorkspaceName
		}
		return batch.Add(quad)
	})
	label.Tier = cmp.Or(label.Tier, tier)
	return batch, label, cmp.Or(err, each(label.EmptyGraphs, batch.AddGraph))
}

// Supersedes fails unless a backup of the tier can take the place of the one in a
// file: that is this store's, or this store has all that it holds, as after restoring it.
func (t *Tier) Supersedes(ctx context.Context, file io.ReadSeeker) error {
	label, err := backup.ReadLabel(file)
	if err != nil {
		return err
	}
	return t.View(ctx, func(tx *graph.Tx) error {
		if label.Store != "" && label.Store == pages.Lineage(tx.Revision()) && label.Tier == t.Name() {
			return nil
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		batch, label, err := readBackup(ctx, file)
		if err != nil {
			return err
		} else if label.Tier != "" && label.Tier != t.Name() {
			return fmt.Errorf("%w: it is of the %s tier", ErrOtherStore, label.Tier)
		}
		old := graph.InMemory()
		return cmp.Or(old.Replace(ctx, batch, ""), old.View(func(old *graph.Tx) error { return holdsAllOf(tx, old) }))
	})
}

// Reasons for refusing a backup.
var (
	ErrOtherStore = errors.New("it is a backup of another store")
	ErrOtherTier  = errors.New("it is a backup of the other tier")
)

func holdsAllOf(tx, old *graph.Tx) error {
	items, err := item.All(old)
	lacking, lackErr := item.Lacking(tx, items)
	skipped := map[rdf.Term]bool{}
	for _, n := range items {
		skipped[n.IRI] = true
	}
	missing := len(lacking)
	for quad, fault := range old.Match(graph.Pattern{}) {
		if err = cmp.Or(err, fault); err == nil && !skipped[quad.Subject] && !item.InProject(quad) && !slices.Contains(item.OwnGraphs, quad.Graph) {
			var has bool
			if has, err = tx.Has(graph.Pattern{Subject: quad.Subject, Predicate: quad.Predicate}); !has {
				skipped[quad.Subject], missing = true, missing+1
			}
		}
	}
	if err = cmp.Or(err, lackErr); err == nil && missing > 0 {
		return fmt.Errorf("%w, and has %s that this one lacks", ErrOtherStore, plain.Count(missing, "node"))
	}
	return err
}

// Restore replaces the tier's content with a backup, even if its store no longer
// opens. One of the other tier needs force. The items that the backup lacks are
// left for [Set.RestoreSafetyCopy].
func (t *Tier) Restore(ctx context.Context, file io.Reader, force bool) (Replacement, error) {
	batch, label, err := readBackup(ctx, file)
	if err != nil {
		return Replacement{}, err
	} else if label.Tier != "" && label.Tier != t.Name() && !force {
		return Replacement{}, fmt.Errorf("%w, the %s one", ErrOtherTier, label.Tier)
	}
	r := Replacement{Quads: batch.Len(), Loops: []string{}}
	err = t.clearingTheWay(func() error {
		return t.replace(ctx, "restore", &r, safety.Copy.SetAside, func(store *graph.Store) error { return store.Replace(ctx, batch, r.SetAside) })
	})
	if err != nil {
		return Replacement{}, err
	}
	_ = each(t.keeper().Lost(), safety.Copy.SetAside) // the user has chosen what the tier should hold
	if aside := t.keeper().Aside(); len(aside) > 0 {
		var left Recovery
		saved := make([][]ops.Node, len(aside))
		for i, c := range aside {
			saved[i], _ = c.Items(ctx) // it only feeds a reminder
		}
		source := t.savedSource(ctx)
		_ = t.merge(ctx, func(tx *graph.Tx) error { _, err := left.merge(tx, saved, source); return cmp.Or(err, errOnlyLooking) })
		r.Loops, r.Others = append(r.Loops, left.Restored...), left.Others
	}
	return r, nil
}

// errOnlyLooking rolls back a merge that was made to learn what it would do.
var errOnlyLooking = errors.New("only looking")
