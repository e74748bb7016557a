package fingerprint

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers/ops"
)

func TestAFingerprintChangesWithItsClassesAndNothingElse(t *testing.T) {
	const nodes = 600
	store, random := graph.InMemory(), rand.New(rand.NewPCG(1, 2))
	node := func(i int) rdf.Term { return rdf.IRI(fmt.Sprint("urn:n", i)) }
	classOf := func(i int) string { return []string{"Note", "Task", "File", "File"}[i/7%4*(i/200%2)] }
	write := func(change func(*graph.Tx) error) (mark string) {
		t.Helper()
		if err := store.Update(t.Context(), change); err != nil {
			t.Fatal(err)
		}
		if err := store.View(func(tx *graph.Tx) (err error) {
			mark, err = OfClasses(tx, "Task", "Note", "Unknown")
			return err
		}); err != nil {
			t.Fatal(err)
		}
		return mark
	}
	if mark := write(func(*graph.Tx) error { return nil }); mark != "" {
		t.Errorf("with no nodes it is %q", mark)
	}
	before := write(func(tx *graph.Tx) error {
		var quads []rdf.Quad
		for i := range nodes {
			quads = append(quads, rdf.Quad{Subject: node(i), Predicate: rdf.IRI(rdf.RDFType), Object: ops.IRI(classOf(i))})
			for n := range i % 5 * (i % 50) { // some span several batches
				quads = append(quads, rdf.Quad{Subject: node(i), Predicate: ops.IRI("n"), Object: rdf.Integer(int64(n))})
			}
		}
		return tx.Add(quads...)
	})
	for _, i := range random.Perm(nodes)[:100] {
		after := write(func(tx *graph.Tx) error {
			return tx.Add(rdf.Quad{Subject: node(i), Predicate: ops.IRI("n"), Object: rdf.Integer(-1 - random.Int64N(9))})
		})
		if changed := after != before; changed == (classOf(i) == "File") {
			t.Fatalf("a write to %s %d: changed is %v", classOf(i), i, changed)
		}
		before = after
	}
}
