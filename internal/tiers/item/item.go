// Package item is what the tiers must know about the nodes that base's commands
// write, in order to copy and merge them: their kinds, which of them a write
// changed ([Watch]), which are open ([Open]), and that a project has one open
// handoff in each lane ([Settle]).
//
// It works on whole nodes as quads, because its callers move nodes between
// stores. The everyday lifecycle belongs to the node packages.
package item

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/tiers/ops"
)

var classes = []string{"Handoff", "Revision", "Ruling", "Reminder", "Note", "Task", "Plan", "Report", "Packet", "PacketEntry", "WorkLock", "Mirror", "Message"}

// Read returns a subject's node, which has no quads if the graph lacks it.
func Read(tx *graph.Tx, subject rdf.Term) (ops.Node, error) {
	ids := (*storage.Tx)(tx)
	id, _ := ids.Lookup(subject) // 0 matches no quad
	node := reader{ids}.read(id)
	node.IRI = subject
	return node, ids.Err()
}

// All returns every item.
func All(tx *graph.Tx) ([]ops.Node, error) {
	r := reader{(*storage.Tx)(tx)}
	return r.readAll(r.members(classes...))
}

// A Change is an item before and after a write. One that is new, or gone, has no quads on that side.
type Change struct{ Before, After ops.Node }

// Watch starts following a write transaction. The function that it returns gives
// the items changed so far, and needs a view of the version that tx started from.
func Watch(tx *graph.Tx) func(start *graph.Tx) ([]Change, error) {
	after := reader{(*storage.Tx)(tx)}
	touched := after.WatchSubjects()
	return func(start *graph.Tx) (changes []Change, err error) {
		before, subjects := reader{(*storage.Tx)(start)}, touched()
		for _, id := range distinct(before.itemsAmong(subjects), after.itemsAmong(subjects)) {
			c := Change{before.read(id), after.read(id)}
			if c.Before.IRI, c.After.IRI = after.Term(id), after.Term(id); !slices.Equal(c.Before.Quads, c.After.Quads) {
				changes = append(changes, c)
			}
		}
		return changes, errors.Join(before.Err(), after.Err())
	}
}

// reader finds nodes by their ids, so that it reads no text that it need not.
type reader struct{ *storage.Tx }

func (r reader) id(term rdf.Term) storage.ID {
	id, _ := r.Lookup(term) // 0 matches no quad
	return id
}

func (r reader) read(subject storage.ID) (node ops.Node) {
	cursor := r.Cursor(storage.SPOG)
	for cursor.Seek(storage.Key{subject}, 1); cursor.Next(); {
		quad := r.Quad(cursor.Key())
		node.IRI, node.Quads = quad.Subject, append(node.Quads, quad)
	}
	return node
}

func (r reader) readAll(subjects []storage.ID) ([]ops.Node, error) {
	nodes := make([]ops.Node, len(subjects))
	for i, subject := range subjects {
		nodes[i] = r.read(subject)
	}
	return nodes, r.Err()
}

// subjects returns those that have a predicate and object, in rising order.
func (r reader) subjects(predicate, object rdf.Term) (ids []storage.ID) {
	cursor := r.Cursor(storage.POSG)
	for cursor.Seek(storage.Key{r.id(predicate), r.id(object)}, 2); cursor.Next(); {
		ids = append(ids, cursor.At(2))
	}
	return ids
}

// members returns the nodes of some ops: classes, in rising order.
func (r reader) members(classes ...string) (ids []storage.ID) {
	for _, class := range classes {
		ids = append(ids, r.subjects(rdf.IRI(rdf.RDFType), ops.IRI(class))...)
	}
	return distinct(ids)
}

// itemsAmong looks at each of a few sorted subjects, and for many at the items.
func (r reader) itemsAmong(subjects []storage.ID) (items []storage.ID) {
	const few = 256
	if len(subjects) > few {
		return slices.DeleteFunc(r.members(classes...), func(id storage.ID) bool { return !isAmong(subjects, id) })
	}
	cursor, isA := r.Cursor(storage.SPOG), r.id(rdf.IRI(rdf.RDFType))
	for _, subject := range subjects {
		for cursor.Seek(storage.Key{subject, isA}, 2); cursor.Next(); {
			if class := r.Term(cursor.At(2)); slices.ContainsFunc(classes, func(name string) bool { return ops.Is(class, name) }) {
				items = append(items, subject)
			}
		}
	}
	return items
}

func isAmong(sorted []storage.ID, id storage.ID) bool {
	_, found := slices.BinarySearch(sorted, id)
	return found
}

func distinct(lists ...[]storage.ID) []storage.ID {
	ids := slices.Concat(lists...)
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Parse reads a node from each text of N-Quads; quads with no graph go to the given
// one. A text with a fault gives a node with no quads. They are read as one stream,
// since the parser costs far more to start than a node does to read.
func Parse(texts [][]byte, in rdf.Term) ([]ops.Node, error) {
	next := rdf.IRI("urn:uuid:" + rand.Text())
	stream := bytes.Join(slices.Concat([][]byte{nil}, texts), fmt.Appendf(nil, "\n%s %[1]s %[1]s .\n", next))
	nodes, at, faulty := make([]ops.Node, len(texts)), -1, false
	options := syntax.Options{Graph: in, Lenient: true, OnBadLine: func(*syntax.Error) { nodes[at], faulty = ops.Node{}, true }}
	for quad, err := range syntax.Read(bytes.NewReader(stream), syntax.NQuads, options) {
		switch {
		case err != nil:
			return nil, err
		case quad.Subject == next:
			at, faulty = at+1, false
		case !faulty:
			nodes[at].IRI, nodes[at].Quads = quad.Subject, append(nodes[at].Quads, quad)
		}
	}
	return nodes, nil
}
