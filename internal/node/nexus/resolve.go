package nexus

import (
	"context"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/query"
)

// Resolution is what Resolve did.
type Resolution struct {
	Slug     string     `json:"slug"`     // the newest report named
	Resolved []string   `json:"resolved"` // empty when all were settled already
	Tier     string     `json:"tier"`
	Place    node.Place `json:"-"`
	Was      State      `json:"-"` // of the newest
}

// Resolve settles the report with a slug, or every report on a task. Their
// questions and follow-ups stay open.
func (s Service) Resolve(ctx context.Context, ref string) (*Resolution, error) {
	found, alsoGlobal, err := s.find(ctx, ref)
	if err != nil {
		return nil, err
	}
	place := node.Place{Tier: found[0].tier, AlsoGlobal: alsoGlobal}
	r := &Resolution{Slug: found[0].Slug, Resolved: []string{}, Tier: place.Tier.Name(), Place: place, Was: found[0].State}
	err = place.Tier.Update(ctx, func(tx *graph.Tx) error {
		for _, e := range found {
			if !e.unsettled() {
				continue
			}
			r.Resolved = append(r.Resolved, e.Slug)
			if err := s.settle(ctx, tx, e.iri, rdf.Term{}); err != nil {
				return err
			}
		}
		return nil
	})
	return r, err
}

// settle closes a report, in favour of a later one unless that is zero.
func (s Service) settle(ctx context.Context, tx *graph.Tx, report, later rdf.Term) error {
	return statements.Update(ctx, "settle.ru", query.Bindings{"node": report, "later": later, "now": node.Time(s.Now())}, tx)
}
