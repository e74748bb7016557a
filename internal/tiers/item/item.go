// Package item is what the tiers must know about the nodes that base's commands
// write, in order to copy and merge them: their kinds, which of them a write
// changed ([Watch]), what a merge must know of that ([Write.Record]), which are
// open ([Open]), and that an author has one open handoff in each lane ([Settling]).
//
// It works on whole nodes as quads, because its callers move nodes between
// stores. The everyday lifecycle belongs to the node packages.
package item

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"iter"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/tiers/ops"
)

// OwnGraphs hold a store's records of adoption and sync, which are true of that store alone.
var OwnGraphs = []rdf.Term{ops.IRI("graph/adoption"), ops.IRI("graph/sync")}

// Read returns a subject's node, which has no quads if the graph lacks it.
func Read(tx *graph.Tx, subject rdf.Term) (ops.Node, error) {
	ids := (*storage.Tx)(tx)
	id, _ := ids.Lookup(subject) // 0 matches no quad
	node := reader{ids}.read(id)
	node.IRI = subject
	return node, ids.Err()
}

// All returns the items of some ops: classes, or with none every item.
func All(tx *graph.Tx, classes ...string) ([]ops.Node, error) {
	r := reader{(*storage.Tx)(tx)}
	return r.readAll(r.members(classes...))
}

// Each is [All] for a store of any size, since it holds one item at a time. An error is the last.
func Each(tx *graph.Tx) iter.Seq2[ops.Node, error] {
	r := reader{(*storage.Tx)(tx)}
	return func(yield func(ops.Node, error) bool) {
		for _, id := range r.members() {
			if n := r.read(id); r.Err() != nil {
				break
			} else if !yield(n, nil) {
				return
			}
		}
		if r.Err() != nil {
			yield(ops.Node{}, r.Err())
		}
	}
}

// Census returns how many items a store has, Removal nodes aside, and how many quads outside its [OwnGraphs].
func Census(tx *graph.Tx) (items, quads int) {
	r := reader{(*storage.Tx)(tx)}
	for _, k := range kinds {
		if _, count := r.Rank(storage.POSG, storage.Key{r.id(rdf.IRI(rdf.RDFType)), r.id(ops.IRI(k.class))}, 2); k.class != "Removal" {
			items += count
		}
	}
	quads = tx.Len()
	for _, name := range OwnGraphs {
		if id := r.id(name); id != 0 {
			_, count := r.Rank(storage.GSPO, storage.Key{id}, 1)
			quads -= count
		}
	}
	return items, quads
}

// Quads counts those of some nodes.
func Quads(nodes []ops.Node) (count int) {
	for _, n := range nodes {
		count += len(n.Quads)
	}
	return count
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
	if node.IsA("Task") {
		cursor = r.Cursor(storage.OSPG)
		for cursor.Seek(storage.Key{subject}, 1); cursor.Next(); {
			if quad := r.Quad(storage.OSPG.Quad(cursor.Key())); InProject(quad) {
				node.Quads = append(node.Quads, quad)
			}
		}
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

// members returns the nodes of some kinds, or with none of all, in rising order.
func (r reader) members(classes ...string) (ids []storage.ID) {
	for _, k := range kinds {
		if len(classes) == 0 || slices.Contains(classes, k.class) {
			ids = append(ids, r.subjects(rdf.IRI(rdf.RDFType), ops.IRI(k.class))...)
		}
	}
	return distinct(ids)
}

// itemsAmong looks at each of a few sorted subjects, and for many at the items.
func (r reader) itemsAmong(subjects []storage.ID) (items []storage.ID) {
	const few = 256
	if len(subjects) > few {
		return slices.DeleteFunc(r.members(), func(id storage.ID) bool { return !isAmong(subjects, id) })
	}
	cursor, isA := r.Cursor(storage.SPOG), r.id(rdf.IRI(rdf.RDFType))
	for _, subject := range subjects {
		for cursor.Seek(storage.Key{subject, isA}, 2); cursor.Next(); {
			if class := r.Term(cursor.At(2)); slices.ContainsFunc(kinds, func(k kind) bool { return ops.Is(class, k.class) }) {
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
			if nodes[at].Quads = append(nodes[at].Quads, quad); !InProject(quad) {
				nodes[at].IRI = quad.Subject
			}
		}
	}
	return nodes, nil
}
