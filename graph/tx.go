package graph

import (
	"errors"
	"iter"
	"slices"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
)

// Tx is a transaction: one version of the store, with its own writes on top. It
// is for one goroutine, and valid only inside the View or Update that made it.
// The terms that it returns stay valid for good.
type Tx storage.Tx

func (tx *Tx) ids() *storage.Tx { return (*storage.Tx)(tx) }

// Pattern selects quads. A zero term matches any.
type Pattern struct {
	Subject, Predicate, Object, Graph rdf.Term
	// DefaultGraph makes a zero Graph match the default graph alone.
	DefaultGraph bool
}

func (p Pattern) quad() rdf.Quad {
	return rdf.Quad{Subject: p.Subject, Predicate: p.Predicate, Object: p.Object, Graph: p.Graph}
}

// Match yields the quads that fit a pattern, in no stated order. An error is
// the last item. Writing to tx inside the loop is an error.
func (tx *Tx) Match(p Pattern) iter.Seq2[rdf.Quad, error] {
	return tx.ids().Quads(p.quad(), p.DefaultGraph)
}

// Count returns how many quads fit a pattern. The size of a graph, like most
// counts, comes from an index without reading the quads.
func (tx *Tx) Count(p Pattern) (int, error) {
	count := tx.ids().Count(p.quad(), p.DefaultGraph)
	return count, tx.ids().Err()
}

// Has reports whether there is a quad that fits a pattern.
func (tx *Tx) Has(p Pattern) (bool, error) {
	for _, err := range tx.Match(p) {
		return err == nil, err
	}
	return false, nil
}

// Graphs returns the names of the named graphs, in no stated order. A graph that
// has lost its last quad is among them until an update drops it.
func (tx *Tx) Graphs() ([]rdf.Term, error) {
	names := tx.ids().GraphNames()
	if err := tx.ids().Err(); err != nil {
		return nil, err
	}
	return names, nil
}

// Sorted yields every quad, in the byte order of their N-Quads lines. An error
// is the last item.
func (tx *Tx) Sorted() iter.Seq2[rdf.Quad, error] { return tx.ids().Sorted() }

// Len returns the number of quads.
func (tx *Tx) Len() int { return tx.ids().Len() }

// Revision returns the [Store.Revision] of the version that tx started from. An
// update that follows another in one commit has a revision of its own.
func (tx *Tx) Revision() string { return tx.ids().Revision() }

// Add inserts quads. Each must be [rdf.Quad.Valid], with terms that N-Quads can
// write: absolute IRIs, well-formed labels and language tags, valid UTF-8, and
// at most 64 MiB. One that is already there is no error.
func (tx *Tx) Add(quads ...rdf.Quad) error {
	for _, quad := range quads {
		if err := storage.CheckQuad(quad); err != nil {
			return err
		}
	}
	ids := tx.ids()
	for _, q := range quads {
		ids.Insert(storage.Key{ids.Intern(q.Subject), ids.Intern(q.Predicate), ids.Intern(q.Object), ids.Intern(q.Graph)})
	}
	return ids.Err()
}

// Remove deletes quads. One that is not there is no error.
func (tx *Tx) Remove(quads ...rdf.Quad) error {
	ids := tx.ids()
	for _, q := range quads {
		var key storage.Key
		known := true
		for i, term := range [...]rdf.Term{q.Subject, q.Predicate, q.Object, q.Graph} {
			id, ok := ids.Lookup(term)
			key[i], known = id, known && ok
		}
		if known {
			ids.Delete(key)
		}
	}
	return ids.Err()
}

// DropGraph deletes a named graph with its quads. One that is not there is no error.
func (tx *Tx) DropGraph(name rdf.Term) error {
	if name.IsZero() {
		return errors.New("DropGraph needs the name of a graph: the default graph cannot be dropped")
	}
	ids := tx.ids()
	if id, known := ids.Lookup(name); known {
		for _, key := range slices.Collect(ids.Match(rdf.Quad{Graph: name}, false)) {
			ids.Delete(key)
		}
		ids.DropGraph(id)
	}
	return ids.Err()
}

// AddBatch inserts a batch's quads, many times faster than [Tx.Add]. A batch can
// be added only once.
func (tx *Tx) AddBatch(batch *Batch) error {
	tx.ids().AddBatch((*storage.Batch)(batch))
	return tx.ids().Err()
}

// Changes returns how many quads tx has really added and removed so far.
func (tx *Tx) Changes() (added, removed int) { return tx.ids().Changes() }
