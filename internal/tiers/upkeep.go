package tiers

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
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
	return before, after, cmp.Or(err, t.merge(ctx, func(*graph.Tx) error { return nil })) // for the safety copy
}

// Replacement is the outcome of giving a tier new content.
type Replacement struct {
	Quads    int      `json:"quads"`
	SetAside string   `json:"setAside"` // the folder that keeps the old store; "" if there was none
	Loops    []string `json:"loops"`    // slugs of open loops that only the safety copy had
	Others   int      `json:"others"`   // how many other items only it had
	Lost     int      `json:"-"`        // quads that a repair could not bring back; -1 if that is not known
}

// Repair rebuilds a damaged store from what can still be read of it, and then
// fills the gaps from the safety copy.
func (t *Tier) Repair(ctx context.Context) (Replacement, error) {
	r, had := Replacement{}, -1
	lose := func(c safety.Copy) error { _, err := c.Detach(); return err } // so that a kill leaves a loss to report
	err := t.replace(ctx, "repair", &r, lose, func(store *graph.Store) (err error) {
		_ = store.View(func(tx *graph.Tx) error { had = tx.Len(); return nil }) // the count may be among the damage
		r.Quads, err = store.Repair(ctx, r.SetAside)
		return err
	})
	r.Lost = min(had, 0)
	if lost := t.keeper().Lost(); err == nil && len(lost) > 0 {
		var recovery Recovery
		known := lost[0].Quads() > 0
		recovery, err = t.recoverFrom(ctx, lost[:1])
		if r.Loops, r.Others = recovery.Restored, recovery.Others; known {
			r.Lost = recovery.Unsaved
		}
	}
	if err == nil && had >= 0 {
		err = t.View(ctx, func(tx *graph.Tx) error { r.Lost = max(r.Lost, had-tx.Len()); return nil })
	}
	return r, err
}

// replace runs a swap of the store's whole content, having chosen r.SetAside.
// The safety copy of the old content is then retired.
func (t *Tier) replace(ctx context.Context, reason string, r *Replacement, retire func(safety.Copy) error, swap func(*graph.Store) error) error {
	return t.commit(ctx, func(store *graph.Store, w *pendingWrite) (err error) {
		if files.IsDir(t.StoreDir()) {
			r.SetAside, err = t.asidePath(reason)
		}
		if err == nil {
			err = swap(store)
		}
		if w.Whole = true; err == nil {
			if w.unsaved = each(t.keeper().Current(), retire); w.unsaved == nil {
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
