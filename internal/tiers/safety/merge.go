package safety

import (
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers/adopt"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/ops"
)

// A Plan is what merging some loops into a store would change.
type Plan struct {
	stale []rdf.Quad
	// Nodes are the loops to add, each under the IRI that it will have.
	Nodes []ops.Node
}

// PlanMerge finds the loops that tx lacks, or has in an older or partial form.
// Work done since the loss stays: if it took a lost loop's slug for something
// else, the lost one gets a suffix.
func PlanMerge(tx *graph.Tx, saved []ops.Node) (Plan, error) {
	untouched, err := adopt.Untouched(tx)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	for _, node := range saved {
		for {
			ours, err := item.Read(tx, node.IRI)
			if err != nil {
				return Plan{}, err
			}
			if supersedes(node, ours, untouched(ours)) {
				plan.stale, plan.Nodes = append(plan.stale, ours.Quads...), append(plan.Nodes, node)
			} else if !sameLoop(node, ours) {
				node = renamed(node, rdf.IRI(node.IRI.Value()+"-restored"))
				continue
			}
			break
		}
	}
	return plan, nil
}

// Apply carries out the plan in the transaction that it was made in.
func (p Plan) Apply(tx *graph.Tx) error {
	if err := tx.Remove(p.stale...); err != nil {
		return err
	}
	for _, node := range p.Nodes {
		if err := tx.Add(node.Quads...); err != nil {
			return err
		}
	}
	return nil
}

// supersedes disregards the time on a node that only adoption has touched: a
// graph.nq that outlived the store is adopted again, which is not new work.
func supersedes(saved, ours ops.Node, untouched bool) bool {
	partial := len(ours.Quads) < len(saved.Quads) &&
		!slices.ContainsFunc(ours.Quads, func(q rdf.Quad) bool { return !slices.Contains(saved.Quads, q) })
	savedAt, oursAt := saved.Latest("updatedAt"), ours.Latest("updatedAt")
	newer := savedAt.After(oursAt) || untouched && !savedAt.IsZero() && !slices.Equal(saved.Texts("status"), ours.Texts("status"))
	return partial || newer && agree(saved, ours, "project", "lane")
}

// sameLoop tells a later state of a loop from another that has its slug.
// Reminders of one name are always the same, and have none of these properties.
func sameLoop(a, b ops.Node) bool {
	return agree(a, b, "project", "lane", "handoffDoc", "documentText")
}

func agree(a, b ops.Node, properties ...string) bool {
	return !slices.ContainsFunc(properties, func(p string) bool { return ops.Caseless(a.Text(p)) != ops.Caseless(b.Text(p)) })
}

func renamed(node ops.Node, iri rdf.Term) ops.Node {
	quads := slices.Clone(node.Quads)
	for i := range quads {
		quads[i].Subject = iri
	}
	return ops.Node{IRI: iri, Quads: quads}
}
