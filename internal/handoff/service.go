package handoff

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/tiers"
)

// Service is what the command line and the MCP server both call. It holds no
// lock between calls.
type Service struct {
	Tiers  *tiers.Set
	Global bool // write to the global tier, and read no other
	Now    func() time.Time
}

// Filter narrows a list. The zero value lists all that is not archived.
type Filter struct {
	Kind    Kind
	Project string
	ADR     string
	All     bool // archived items too
}

func (f Filter) admits(item Item) bool {
	return (f.Kind == "" || item.Kind == f.Kind) &&
		(f.Project == "" || sameName(item.Project, f.Project)) &&
		(f.ADR == "" || item.node.Has("adr", f.ADR))
}

// List returns items from every tier that is read: the open ones, then the
// snoozed, then the archived, each newest first. If one tier cannot be read, it
// returns the other's items with the error.
func (s Service) List(ctx context.Context, filter Filter) ([]Item, error) {
	name := "unarchived.rq"
	if filter.All {
		name = "all.rq"
	}
	var items []Item
	var fault error
	for _, tier := range s.Tiers.Reading(s.Global) {
		found, err := s.read(ctx, tier, name)
		items, fault = append(items, keep(found, filter.admits)...), cmp.Or(fault, err)
	}
	slices.SortStableFunc(items, listOrder)
	return items, fault
}

func listOrder(a, b Item) int {
	order := []Status{Open, Snoozed, Archived}
	return cmp.Or(slices.Index(order, a.Status)-slices.Index(order, b.Status), newestFirst(a, b))
}

func (s Service) read(ctx context.Context, tier *tiers.Tier, name string) (items []Item, err error) {
	err = s.view(ctx, tier, func(t transaction) error {
		items, err = t.items(ctx, name, nil)
		return err
	})
	return items, err
}

func (s Service) view(ctx context.Context, tier *tiers.Tier, fn func(transaction) error) error {
	return tier.View(ctx, func(tx *graph.Tx) error { return fn(transaction{tier, tx, s.Now()}) })
}

// write reads the clock once it has the lock, so that times follow the order of commits.
func (s Service) write(ctx context.Context, tier *tiers.Tier, fn func(transaction) error) error {
	return tier.Update(ctx, func(tx *graph.Tx) error { return fn(transaction{tier, tx, s.Now()}) })
}
