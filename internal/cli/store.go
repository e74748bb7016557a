package cli

import (
	"context"
	"errors"

	"github.com/base/base/graph"
)

// graphStore is a tier, or the bare store of --store.
type graphStore interface {
	Update(ctx context.Context, fn func(*graph.Tx) error) error
}

// bareStore is the folder of a store that is opened for one transaction.
type bareStore string

func (dir bareStore) View(_ context.Context, fn func(*graph.Tx) error) error {
	return dir.with(func(s *graph.Store) error { return s.View(fn) })
}

func (dir bareStore) Update(ctx context.Context, fn func(*graph.Tx) error) error {
	return dir.with(func(s *graph.Store) error { return s.Update(ctx, fn) })
}

func (dir bareStore) with(fn func(*graph.Store) error) error {
	s, err := graph.Open(string(dir), nil)
	if err != nil {
		return err
	}
	return errors.Join(fn(s), s.Close())
}

// writingStore returns the store of --store, or else the writingTier.
func (c *call) writingStore() (graphStore, error) {
	if c.store != "" {
		return bareStore(c.store), nil
	}
	return c.writingTier()
}

// viewStores calls fn with a read transaction on the store of --store, or else
// on each tier that a read covers.
func (c *call) viewStores(fn func(...*graph.Tx) error) error {
	if c.store != "" {
		return bareStore(c.store).View(c.ctx, func(tx *graph.Tx) error {
			if tx.Revision() == "" {
				c.warnf("there is no store in %s, so it reads as empty", c.store)
			}
			return fn(tx)
		})
	}
	set, err := c.tiers()
	if err != nil {
		return err
	}
	return set.View(c.ctx, c.global, fn)
}
