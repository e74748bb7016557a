package tiers

import (
	"context"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/safety"
)

// Change is what a commit did to a tier's items.
type Change struct {
	Items []item.Change
	Whole bool // the content was replaced, so any item may have changed
}

// Touches reports whether an item of one of these ops: classes may have changed.
func (c Change) Touches(classes ...string) bool {
	return c.Whole || slices.ContainsFunc(c.Items, func(i item.Change) bool {
		return slices.ContainsFunc(classes, i.Before.IsA) || slices.ContainsFunc(classes, i.After.IsA)
	})
}

// Update calls fn with a write transaction and commits it if fn returns nil.
// It creates the store if there is none, adopting the original's graph.nq.
func (t *Tier) Update(ctx context.Context, fn func(*graph.Tx) error) error {
	if err := t.adoptIfNeeded(ctx); err != nil {
		return t.explain(err)
	}
	return t.update(ctx, fn)
}

// update is Update without adoption.
func (t *Tier) update(ctx context.Context, fn func(*graph.Tx) error) error {
	return t.commit(ctx, func(store *graph.Store, w *pendingWrite) error {
		return store.Update(ctx, func(tx *graph.Tx) error {
			changed := item.Watch(tx)
			err := fn(tx)
			if err == nil {
				err = store.View(func(start *graph.Tx) (err error) { w.Items, err = changed(start); return err })
			}
			if err == nil && (len(w.Items) > 0 || t.keeper().Exists()) {
				w.turn, w.unsaved = t.safetyTurn(ctx, tx.Revision())
			}
			return err
		})
	})
}

// pendingWrite is a commit under way.
type pendingWrite struct {
	Change
	turn    *safety.Turn
	unsaved error
}

// commit is the one door by which a tier's content changes. What must follow a
// write learns here which items it changed.
func (t *Tier) commit(ctx context.Context, fn func(*graph.Store, *pendingWrite) error) error {
	store, err := t.store()
	if err != nil {
		return err
	}
	var w pendingWrite
	if err = fn(store, &w); err == nil && w.turn != nil {
		w.unsaved = store.View(func(tx *graph.Tx) error { return w.turn.Save(tx, w.Items) })
	}
	if w.turn.End(); err != nil {
		return t.explain(err)
	}
	// A sandbox's read-only home is routine: session start, which runs outside it, catches up.
	if w.unsaved != nil && !files.IsReadOnly(w.unsaved) {
		t.set.Notice("the change is stored, but its safety copy is not (%v); see `base doctor`", w.unsaved)
	}
	if t.set.OnWrite != nil {
		t.set.OnWrite(t, w.Change)
	}
	return nil
}
