package loops

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/tiers/ops"
)

// Ref is a node whose text has not been read. It lasts as long as its transaction.
type Ref struct {
	tx   *storage.Tx
	keys []storage.Key
}

// Find returns the handoffs, forks and reminders that are not archived. It runs
// after every write, so it works on ids and reads none of their text.
func Find(tx *graph.Tx) ([]Ref, error) {
	return unarchived((*storage.Tx)(tx), true)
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

// unarchived follows the node packages: a status that it does not know closes a
// handoff or fork, but not a reminder.
func unarchived(tx *storage.Tx, withReminders bool) ([]Ref, error) {
	id := func(term rdf.Term) storage.ID { id, _ := tx.Lookup(term); return id } // 0 matches no quad
	isA, status := id(rdf.IRI(rdf.RDFType)), id(ops.IRI("status"))
	withStatus := func(value string) []storage.ID { return subjects(tx, status, id(rdf.String(value))) }
	open := slices.Concat(withStatus("open"), withStatus("deferred"))
	slices.Sort(open)
	var reminders []storage.ID
	if withReminders {
		reminders = subjects(tx, isA, id(ops.IRI("Reminder")))
	}
	members := slices.Concat(reminders, subjects(tx, isA, id(ops.IRI("Handoff"))))
	slices.Sort(members)

	var refs []Ref
	archived, quads := withStatus("archived"), tx.Cursor(storage.SPOG)
	for _, subject := range slices.Compact(members) {
		// The archived are most of an old store, and are told apart without a seek each.
		isOpen := advanceTo(&open, subject)
		if advanceTo(&archived, subject) && !isOpen {
			continue
		}
		keys := make([]storage.Key, 0, 16)
		for quads.Seek(storage.Key{subject}, 1); quads.Next(); {
			keys = append(keys, quads.Key())
		}
		hasStatus := slices.ContainsFunc(keys, func(key storage.Key) bool { return key[1] == status })
		if len(keys) > 0 && (isOpen || !hasStatus || advanceTo(&reminders, subject)) {
			refs = append(refs, Ref{tx, keys})
		}
	}
	return refs, tx.Err()
}

// subjects returns those that have a predicate and object, in rising order.
func subjects(tx *storage.Tx, predicate, object storage.ID) (ids []storage.ID) {
	cursor := tx.Cursor(storage.POSG)
	for cursor.Seek(storage.Key{predicate, object}, 2); cursor.Next(); {
		ids = append(ids, cursor.At(2))
	}
	return ids
}

// advanceTo drops the sorted ids that come before id, and reports whether it is next.
func advanceTo(sorted *[]storage.ID, id storage.ID) bool {
	for len(*sorted) > 0 && (*sorted)[0] < id {
		*sorted = (*sorted)[1:]
	}
	return len(*sorted) > 0 && (*sorted)[0] == id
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
