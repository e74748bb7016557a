package adopt

import (
	"cmp"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/ops"
)

// A ruling or note that a repository brought is marked, so that a session does
// not take it for its operator's word.
const repository = "repository"

var markedClasses = []string{"Ruling", "Note", "Handoff"}

func isMark(q rdf.Quad) bool {
	return ops.Is(q.Predicate, "origin") && q.Object == rdf.String(repository)
}

// Mark gives every ruling, note and handoff of a first adoption the repository as its
// origin, if the file is tracked. It asks that only when there are some.
func Mark(tx *graph.Tx, tracked func() bool) error {
	nodes, err := item.All(tx, markedClasses...)
	if len(nodes) == 0 || !tracked() {
		return err
	}
	changes := make([]item.Change, len(nodes))
	for i, n := range nodes {
		changes[i] = item.Change{Before: n, After: item.With(n, "origin", append(n.Terms("origin"), rdf.String(repository))...)}
	}
	return cmp.Or(err, item.Apply(tx, changes...))
}

// Unmark removes those marks, and returns how many there were.
func Unmark(tx *graph.Tx) (int, error) {
	nodes, err := item.All(tx, markedClasses...)
	var changes []item.Change
	for _, n := range nodes {
		if n.Has("origin", repository) {
			changes = append(changes, item.Unasked(n, ops.Node{IRI: n.IRI, Quads: slices.DeleteFunc(slices.Clone(n.Quads), isMark)}))
		}
	}
	return len(changes), cmp.Or(err, item.Apply(tx, changes...))
}
