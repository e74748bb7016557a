package tiers

import (
	"context"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	internal "github.com/base/base/internal/tiers"
)

// Tier is the workspace's graph or the global one. It comes from a [Set], and
// is closed with it.
type Tier internal.Tier

func (t *Tier) inner() *internal.Tier { return (*internal.Tier)(t) }

// Name returns "workspace" or "global".
func (t *Tier) Name() string { return t.inner().Name() }

// Root returns the folder that holds the tier's .base folder. A path below it
// is stored relative to it, with slashes, so that the workspace can move.
func (t *Tier) Root() string { return t.inner().Root() }

// Graph returns the named graph that new nodes go to. Read across all graphs:
// this name changes when the folder is renamed.
func (t *Tier) Graph() rdf.Term { return t.inner().Graph() }

// View calls fn with a read transaction. A tier with no store reads as empty,
// unless it has the original base's graph.nq, which is adopted first.
func (t *Tier) View(ctx context.Context, fn func(*graph.Tx) error) error {
	return t.inner().View(ctx, fn)
}

// Update calls fn with a write transaction and commits it if fn returns nil.
// It creates the store if there is none, adopting the original base's graph.nq.
func (t *Tier) Update(ctx context.Context, fn func(*graph.Tx) error) error {
	return t.inner().UpdateAsIs(ctx, fn)
}
