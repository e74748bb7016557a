package graph_test

import (
	"errors"
	"fmt"
	"iter"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
)

var errRollback = errors.New("roll back")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// slow marks a test of one goroutine that takes minutes under the race detector.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}

func open(t *testing.T, dir string) *graph.Store {
	t.Helper()
	store, err := graph.Open(dir, nil)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

// numbered returns the quads from first up to, but not including, end.
func numbered(first, end int) (quads []rdf.Quad) {
	for n := first; n < end; n++ {
		quads = append(quads, rdf.Quad{
			Subject: rdf.IRI(fmt.Sprint("urn:s:", n/3)), Predicate: rdf.IRI(fmt.Sprint("urn:p:", n%3)),
			Object: rdf.String(fmt.Sprint("value ", n)), Graph: rdf.IRI("urn:g"),
		})
	}
	return quads
}

func add(t *testing.T, store *graph.Store, quads []rdf.Quad) {
	t.Helper()
	must(t, store.Update(t.Context(), func(tx *graph.Tx) error { return tx.Add(quads...) }))
}

func batchOf(t *testing.T, quads []rdf.Quad) *graph.Batch {
	t.Helper()
	batch := new(graph.Batch)
	for _, quad := range quads {
		must(t, batch.Add(quad))
	}
	return batch
}

func collect(t *testing.T, found iter.Seq2[rdf.Quad, error]) (quads []rdf.Quad) {
	t.Helper()
	for quad, err := range found {
		must(t, err)
		quads = append(quads, quad)
	}
	return quads
}

func lines(t *testing.T, found iter.Seq2[rdf.Quad, error]) (lines []string) {
	t.Helper()
	for _, quad := range collect(t, found) {
		lines = append(lines, quad.String())
	}
	return lines
}

// contents returns the store as sorted lines of N-Quads.
func contents(t *testing.T, store *graph.Store) (sorted []string) {
	t.Helper()
	must(t, store.View(func(tx *graph.Tx) error { sorted = lines(t, tx.Sorted()); return nil }))
	return sorted
}
