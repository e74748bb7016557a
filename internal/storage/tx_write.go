package storage

import (
	"errors"
	"fmt"
	"strings"

	"github.com/base/base/graph/rdf"
)

// CheckQuad returns an error for a quad that RDF does not allow.
func CheckQuad(quad rdf.Quad) error {
	if quad.Valid() {
		return nil
	}
	return fmt.Errorf("%.200s is not a quad: %w", strings.TrimSuffix(quad.String(), " ."), errBadQuad)
}

var errBadQuad = errors.New("the subject and graph must be IRIs or blank nodes, the predicate an IRI, and the object any term")

// Insert adds a quad of interned ids, and with it the name of its graph.
func (tx *Tx) Insert(spog Key) { tx.queue(spog, false) }

// Delete removes a quad, if it is there.
func (tx *Tx) Delete(spog Key) { tx.queue(spog, true) }

// CreateGraph records a named graph.
func (tx *Tx) CreateGraph(name ID) { tx.editGraph(name, false) }

// DropGraph forgets a graph's name. The caller deletes its quads.
func (tx *Tx) DropGraph(name ID) { tx.editGraph(name, true) }

// Changes returns how many quads have been added and removed so far.
func (tx *Tx) Changes() (added, removed int) {
	tx.flush()
	return tx.added, tx.removed
}

// mayWrite reports whether a write can go ahead, and fails tx if it is read-only.
func (tx *Tx) mayWrite() bool {
	if !tx.writable {
		tx.cache.fail(errNotWritable)
	}
	tx.writes++
	return tx.Err() == nil
}

// unwrittenSince fails tx if it has been written to since tx.writes had a value.
// A cursor from before may lead to pages that are gone.
func (tx *Tx) unwrittenSince(writes int) bool {
	if tx.writes != writes {
		tx.cache.fail(errWriteInLoop)
	}
	return tx.writes == writes
}

func (tx *Tx) editGraph(name ID, remove bool) {
	if tx.flush(); tx.mayWrite() && name != 0 {
		tx.edit(kindGraphs, sortKeys([]Key{{name}}), remove)
	}
}

// queue holds a write back, so that a run of them rewrites each block once.
func (tx *Tx) queue(spog Key, remove bool) {
	if remove != tx.queuedRemoval {
		tx.flush()
	}
	if tx.mayWrite() {
		tx.queued, tx.queuedRemoval = append(tx.queued, spog), remove
	}
}

func (tx *Tx) flush() {
	if len(tx.queued) == 0 {
		return
	}
	quads, remove := tx.queued, tx.queuedRemoval
	tx.queued = nil
	keys := make([]Key, len(quads))
	for o := range Order(orderCount) {
		for i, quad := range quads {
			keys[i] = o.Key(quad)
		}
		if !tx.editIndex(o, sortKeys(keys), remove) {
			return
		}
	}
	if remove {
		for _, quad := range quads {
			if quad[2]&tagMask == tagLiteral || tx.Kind(quad[2]) == rdf.KindTriple {
				tx.removedBytes += uint64(len(tx.Term(quad[2]).Value()))
			}
		}
	}
}

// editIndex applies a run of quads to one index and reports whether it changed.
// Each run goes to all four; the counts follow SPOG and the graph names GSPO.
func (tx *Tx) editIndex(o Order, keys sortedKeys, remove bool) bool {
	before := tx.trees[o].count
	tx.edit(pageKind(o), keys, remove)
	growth := tx.trees[o].count - before
	if o == SPOG && growth != 0 && tx.onEdit != nil {
		tx.onEdit(keys)
	}
	switch {
	case o == SPOG && remove:
		tx.removed -= growth
		tx.removedBytes += quadBytes * uint64(-growth)
	case o == SPOG:
		tx.added += growth
	case o == GSPO && !remove:
		var names []Key
		for i, previous := 0, ID(0); i < keys.count; i++ {
			if name := keys.at(i)[0]; name != previous {
				names, previous = append(names, Key{name}), name
			}
		}
		tx.edit(kindGraphs, sortKeys(names), false)
	}
	return growth != 0 && tx.Err() == nil
}

func (tx *Tx) edit(kind pageKind, keys sortedKeys, remove bool) {
	tx.trees[kind] = tx.editor.edit(tx.trees[kind], kind, keys, remove)
}

// settle puts everything that tx holds back into pages.
func (tx *Tx) settle() {
	tx.flush()
	tx.writeNewTerms()
}
