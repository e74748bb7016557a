package graph_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
)

func wantFormat(t *testing.T, dir string, want int) {
	t.Helper()
	if text, err := os.ReadFile(filepath.Join(dir, "FORMAT")); err != nil || string(text) != fmt.Sprintln("base store format", want) {
		t.Fatalf("got %q, %v; want format %d", text, err, want)
	}
}

func TestFormat_RisesOnlyWithATermThatNeedsIt(t *testing.T) {
	iri := rdf.IRI("urn:a")
	for _, object := range []rdf.Term{rdf.DirLangString("a", "ar", rdf.RTL), rdf.Triple(rdf.Blank("b"), iri, rdf.LangString("a", "en-GB"))} {
		dir, kept, quad := t.TempDir(), t.TempDir(), rdf.Quad{Subject: iri, Predicate: iri, Object: object}
		store := open(t, dir)
		add(t, store, numbered(0, 3))
		err := store.Update(t.Context(), func(tx *graph.Tx) error { return errors.Join(tx.Add(quad), errRollback) })
		if wantFormat(t, dir, 1); !errors.Is(err, errRollback) {
			t.Fatal(err)
		}
		must(t, store.Update(t.Context(), func(tx *graph.Tx) error { return tx.AddBatch(batchOf(t, []rdf.Quad{quad})) }))
		wantFormat(t, dir, 2)
		want := contents(t, store)
		must(t, store.Compact(t.Context()))
		_, err = store.Repair(t.Context(), kept)
		must(t, errors.Join(err, store.Check(t.Context())))
		wantFormat(t, kept, 2)
		if got := contents(t, open(t, dir)); !slices.Equal(got, want) || len(got) != 4 || got[0] != quad.String() {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBatchRead_RenamesBlankNodesInsideTripleTerms(t *testing.T) {
	store, batch := graph.InMemory(), new(graph.Batch)
	for range 2 {
		must(t, batch.Read(t.Context(), syntax.Read(strings.NewReader(`_:b <urn:p> <<( _:b <urn:p> 1 )>> .`), syntax.Turtle, syntax.Options{})))
	}
	must(t, store.Update(t.Context(), func(tx *graph.Tx) error {
		must(t, tx.AddBatch(batch))
		for _, quad := range collect(t, tx.Sorted()) {
			if inner, _, _ := quad.Object.Triple(); inner != quad.Subject || tx.Len() != 2 {
				t.Errorf("got %s among %d quads", quad, tx.Len())
			}
		}
		return nil
	}))
}

func TestAdd_RefusesATripleTermThatWouldNotReadBack(t *testing.T) {
	iri := rdf.IRI("urn:a")
	deep := iri
	for range 65 {
		deep = rdf.Triple(iri, iri, deep)
	}
	for _, object := range []rdf.Term{deep, rdf.Triple(iri, iri, rdf.IRI("a")), rdf.Triple(rdf.Blank("a b"), iri, iri), deep.WithValue("x")} {
		err := graph.InMemory().Update(t.Context(), func(tx *graph.Tx) error { return tx.Add(rdf.Quad{Subject: iri, Predicate: iri, Object: object}) })
		if err == nil {
			t.Errorf("%.50s was stored", object)
		}
	}
}
