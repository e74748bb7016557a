package item

import (
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/tiers/ops"
)

// IsOpen reports whether a node is a handoff, fork or reminder that is not archived.
// A status that the node packages do not know closes a handoff or fork, but not a reminder.
func IsOpen(n ops.Node) bool {
	open := n.Has("status", "open") || n.Has("status", "deferred") || n.Text("status") == ""
	return n.IsA("Handoff") && open || n.IsA("Reminder") && (open || !n.Has("status", "archived"))
}

// Open returns the nodes for which [IsOpen] holds.
func Open(tx *graph.Tx) ([]ops.Node, error) {
	r := reader{(*storage.Tx)(tx)}
	nodes, err := r.readAll(distinct(r.openHandoffs(), r.members("Reminder")))
	return slices.DeleteFunc(nodes, func(n ops.Node) bool { return !IsOpen(n) }), err
}

// OpenDocuments returns the stored paths of the documents of the open handoffs and forks made here.
func OpenDocuments(tx *graph.Tx) (paths []string, err error) {
	r := reader{(*storage.Tx)(tx)}
	elsewhere := r.subjects(ops.IRI(Received), rdf.Boolean(true))
	cursor, document := r.Cursor(storage.SPOG), r.id(ops.IRI("handoffDoc"))
	for _, id := range r.openHandoffs() {
		for cursor.Seek(storage.Key{id, document}, 2); !isAmong(elsewhere, id) && cursor.Next(); {
			paths = append(paths, r.Term(cursor.At(2)).Value())
		}
	}
	return paths, r.Err()
}

// openHandoffs is [IsOpen] for handoffs and forks, on ids.
func (r reader) openHandoffs() []storage.ID {
	open, archived := distinct(r.withStatus("open"), r.withStatus("deferred")), r.withStatus("archived")
	status := r.id(ops.IRI("status"))
	return slices.DeleteFunc(r.members("Handoff"), func(id storage.ID) bool {
		// The archived are most of an old store, and are told apart without a seek each.
		return !isAmong(open, id) && (isAmong(archived, id) || r.has(id, status))
	})
}

func (r reader) withStatus(value string) []storage.ID {
	return r.subjects(ops.IRI("status"), rdf.String(value))
}

func (r reader) has(subject, predicate storage.ID) bool {
	_, count := r.Rank(storage.SPOG, storage.Key{subject, predicate}, 2)
	return count > 0
}

// Documents returns the stored paths of a node's documents, if it is open and was made here.
func Documents(n ops.Node) []string {
	if !IsOpen(n) || n.Text(Received) != "" {
		return nil
	}
	return n.Texts("handoffDoc")
}
