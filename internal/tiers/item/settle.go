package item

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
func Project(n ops.Node) string { return cmp.Or(n.Text("project"), n.Text("name")) }

// Surplus returns the open handoffs that share a project and lane with one that
// has the better claim: not deferred, then newest. In a tie, those in yielding lose.
func Surplus(tx *graph.Tx, yielding map[rdf.Term]bool) ([]ops.Node, error) {
	r := reader{(*storage.Tx)(tx)}
	forks := r.subjects(ops.IRI("kind"), rdf.String("fork"))
	open, err := r.readAll(slices.DeleteFunc(r.openHandoffs(), func(id storage.ID) bool { return isAmong(forks, id) }))
	slices.SortFunc(open, func(a, b ops.Node) int {
		return cmp.Or(falseFirst(a.Text("status") == "deferred", b.Text("status") == "deferred"), registered(b).Compare(registered(a)),
			falseFirst(yielding[a.IRI], yielding[b.IRI]), strings.Compare(b.IRI.Value(), a.IRI.Value()))
	})
	type lane struct{ project, name string }
	taken := make(map[lane]bool)
	return slices.DeleteFunc(open, func(n ops.Node) bool {
		place := lane{ops.Caseless(Project(n)), ops.Caseless(n.Text("lane"))}
		first := !taken[place]
		taken[place] = true
		return first || place.project == ""
	}), err
}

func registered(n ops.Node) time.Time {
	return cmp.Or(n.Latest("createdAt"), n.Latest("lastActive"), n.Latest("resurfaceAt"))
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
func Settle(tx *graph.Tx, now time.Time, yielding map[rdf.Term]bool) ([]ops.Node, error) {
	surplus, err := Surplus(tx, yielding)
	stamp := rdf.DateTime(now.Truncate(time.Second))
	for _, n := range surplus {
		archived := With(With(With(n, "status", rdf.String("archived")), "archivedAt", stamp), "updatedAt", stamp)
		err = cmp.Or(err, Apply(tx, Change{n, archived}))
	}
	return surplus, err
}

// With returns a copy of a node in which an ops: property has these values.
func With(n ops.Node, property string, values ...rdf.Term) ops.Node {
	quads := slices.DeleteFunc(slices.Clone(n.Quads), func(q rdf.Quad) bool { return ops.Is(q.Predicate, property) })
	for _, value := range values {
		quads = append(quads, rdf.Quad{Subject: n.IRI, Predicate: ops.IRI(property), Object: value, Graph: n.Quads[0].Graph})
	}
	return ops.Node{IRI: n.IRI, Quads: quads}
}

// Apply writes changes: all the removals and then all the additions, which is fastest.
func Apply(tx *graph.Tx, changes ...Change) error {
	var stale, fresh []rdf.Quad
	for _, c := range changes {
		stale, fresh = append(stale, c.Before.Quads...), append(fresh, c.After.Quads...)
	}
	return cmp.Or(tx.Remove(stale...), tx.Add(fresh...))
}

// Slugs returns the slug of each node.
func Slugs(nodes []ops.Node) []string {
	slugs := make([]string, len(nodes))
	for i, n := range nodes {
		slugs[i] = n.Slug()
	}
	return slugs
}
