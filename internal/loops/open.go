package loops

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/ops"
	"github.com/base/base/internal/storage"
)

// Ref is a node whose text has not been read. It lasts as long as its transaction.
type Ref struct {
	tx   *storage.Tx
	keys []storage.Key
}

// Find returns the handoffs, forks and reminders that are not archived. It runs
// after every write, so it works on ids and reads none of their text.
func Find(tx *graph.Tx) ([]Ref, error) {
	return unarchived((*storage.Tx)(tx), "Handoff", "Reminder")
}

// Open is [Find] with every node read.
func Open(tx *graph.Tx) ([]Node, error) { return readAll(Find(tx)) }

func readAll(refs []Ref, err error) ([]Node, error) {
	nodes := make([]Node, len(refs))
	for i := 0; i < len(refs) && err == nil; i++ {
		nodes[i], err = refs[i].Read()
	}
	return nodes, err
}

func unarchived(tx *storage.Tx, classes ...string) ([]Ref, error) {
	id := func(term rdf.Term) storage.ID { id, _ := tx.Lookup(term); return id } // 0 matches no quad
	isA, status := id(rdf.IRI(rdf.RDFType)), id(ops.IRI("status"))
	open, deferred := id(rdf.String("open")), id(rdf.String("deferred"))
	members, quads := tx.Cursor(storage.POSG), tx.Cursor(storage.SPOG)
	isOpen := func(subject storage.ID) bool {
		hasStatus := false
		for quads.Seek(storage.Key{subject, status}, 2); quads.Next(); hasStatus = true {
			if value := quads.At(2); value == open || value == deferred {
				return true
			}
		}
		return !hasStatus
	}
	var refs []Ref
	taken := make(map[storage.ID]bool)
	for _, class := range classes {
		for members.Seek(storage.Key{isA, id(ops.IRI(class))}, 2); members.Next(); {
			subject := members.At(2)
			if taken[subject] || !isOpen(subject) {
				continue
			}
			taken[subject] = true
			ref := Ref{tx, make([]storage.Key, 0, 12)}
			for quads.Seek(storage.Key{subject}, 1); quads.Next(); {
				ref.keys = append(ref.keys, quads.Key())
			}
			if len(ref.keys) > 0 {
				refs = append(refs, ref)
			}
		}
	}
	return refs, tx.Err()
}

// Version returns a number that changes whenever the node does, and also when
// the store is rebuilt.
func (r Ref) Version() uint64 {
	packed := binary.LittleEndian.AppendUint64(make([]byte, 0, 512), r.tx.Numbering())
	for _, key := range r.keys {
		for _, id := range key {
			packed = binary.LittleEndian.AppendUint64(packed, uint64(id))
		}
	}
	return xxhash.Sum64(packed)
}

// Read returns the node.
func (r Ref) Read() (Node, error) {
	quads := make([]rdf.Quad, len(r.keys))
	for i, key := range r.keys {
		quads[i] = r.tx.Quad(key)
	}
	return Node{quads[0].Subject, quads}, r.tx.Err()
}

// Documents returns the stored paths of the documents of some nodes.
func Documents(tx *graph.Tx, refs []Ref) ([]string, error) {
	ids := (*storage.Tx)(tx)
	property, _ := ids.Lookup(ops.IRI("handoffDoc"))
	var paths []string
	for _, ref := range refs {
		for _, key := range ref.keys {
			if key[1] == property {
				paths = append(paths, ids.Term(key[2]).Value())
			}
		}
	}
	return paths, ids.Err()
}
