package loops

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/tiers/ops"
)

// Project returns the project of a handoff, as it was typed.
func (n Node) Project() string { return cmp.Or(n.Text("project"), n.Text("name")) }

// Surplus returns the open handoffs that share a project and lane with one that
// has the better claim: not deferred, then newest. In a tie, those in yielding lose.
func Surplus(tx *graph.Tx, yielding map[rdf.Term]bool) ([]Node, error) {
	open, err := readAll(unarchived((*storage.Tx)(tx), false))
	if err != nil {
		return nil, err
	}
	type claim struct {
		Node
		deferred, yields bool
		created          time.Time
	}
	var claims []claim
	for _, n := range open {
		if !slices.Contains(n.Texts("kind"), "fork") && n.Project() != "" {
			created := cmp.Or(n.Time("createdAt"), n.Time("lastActive"), n.Time("resurfaceAt"))
			claims = append(claims, claim{n, n.Text("status") == "deferred", yielding[n.IRI], created})
		}
	}
	slices.SortFunc(claims, func(a, b claim) int {
		return cmp.Or(falseFirst(a.deferred, b.deferred), b.created.Compare(a.created),
			falseFirst(a.yields, b.yields), strings.Compare(b.IRI.Value(), a.IRI.Value()))
	})
	type lane struct{ project, name string }
	taken := make(map[lane]bool)
	var surplus []Node
	for _, c := range claims {
		place := lane{ops.Caseless(c.Project()), ops.Caseless(c.Text("lane"))}
		if taken[place] {
			surplus = append(surplus, c.Node)
		}
		taken[place] = true
	}
	return surplus, nil
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// Settle archives the [Surplus] handoffs, and returns them as they were.
func Settle(tx *graph.Tx, now time.Time, yielding map[rdf.Term]bool) ([]Node, error) {
	surplus, err := Surplus(tx, yielding)
	if err != nil {
		return nil, err
	}
	stamp := rdf.DateTime(now.Truncate(time.Second))
	for _, n := range surplus {
		stale := slices.DeleteFunc(slices.Clone(n.Quads), func(q rdf.Quad) bool {
			return !is(q, "status") && !is(q, "archivedAt") && !is(q, "updatedAt")
		})
		quad := func(property string, value rdf.Term) rdf.Quad {
			return rdf.Quad{Subject: n.IRI, Predicate: ops.IRI(property), Object: value, Graph: n.Quads[0].Graph}
		}
		if err := tx.Remove(stale...); err != nil {
			return nil, err
		}
		if err := tx.Add(quad("status", rdf.String("archived")), quad("archivedAt", stamp), quad("updatedAt", stamp)); err != nil {
			return nil, err
		}
	}
	return surplus, nil
}

// Slugs returns the slug of each node.
func Slugs(nodes []Node) []string {
	slugs := make([]string, len(nodes))
	for i, n := range nodes {
		slugs[i] = n.Slug()
	}
	return slugs
}
