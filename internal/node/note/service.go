package note

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/query"
)

// Service runs the note verbs.
type Service node.Scope

// Change is the note that a verb acted on.
type Change struct {
	Slug   string `json:"slug"`
	Kind   Kind   `json:"kind,omitempty"` // of one that was added
	Status string `json:"status"`
	Tier   string `json:"tier"`
	lines  []string
}

// Lines says what was done.
func (c *Change) Lines() []string { return c.lines }

// Add is Put on the tier being written.
func (s Service) Add(ctx context.Context, text string, kind Kind) (*Change, error) {
	if text = plain.Trimmed(text); plain.Line(text) == "" {
		return nil, errors.New("a note needs some text")
	}
	tier, err := s.Tiers.Writing(s.Global)
	if err != nil {
		return nil, err
	}
	var iri rdf.Term
	err = tier.Update(ctx, func(tx *graph.Tx) (err error) {
		iri, kind, err = Put(ctx, tier, tx, text, kind, s.Now)
		return err
	})
	if err != nil {
		return nil, err
	}
	slug := node.Slug(nodeKind.Name, iri)
	return &Change{slug, kind, active, tier.Name(), []string{fmt.Sprintf("Note added as %s (slug: %s)", kind, slug)}}, nil
}

// Resolve stops a note surfacing, and keeps it.
func (s Service) Resolve(ctx context.Context, slug string) (*Change, error) {
	place, err := nodeKind.Change(ctx, s.Tiers.Reading(s.Global), slug, func(p node.Place, tx *graph.Tx) error {
		return statements.Update(ctx, "resolve.ru", query.Bindings{"node": p.IRI, "graph": p.Tier.Graph(), "now": node.Time(s.Now)}, tx)
	})
	if err != nil {
		return nil, err
	}
	return &Change{slug, "", resolved, place.Tier.Name(), place.Lines(fmt.Sprintf("Note '%s' resolved", slug))}, nil
}

// List returns the active notes, or all of them, newest first, as [node.List]
// does. A kind narrows it unless it is "".
func (s Service) List(ctx context.Context, kind Kind, all bool) ([]Note, error) {
	notes, err := node.List(ctx, s.Tiers.Reading(s.Global), read)
	notes = slices.DeleteFunc(notes, func(n Note) bool { return !all && n.Status != active || kind != "" && n.Kind != kind })
	slices.SortStableFunc(notes, func(a, b Note) int {
		return cmp.Or(b.created.Compare(a.created), cmp.Compare(a.Slug, b.Slug))
	})
	return notes, err
}
