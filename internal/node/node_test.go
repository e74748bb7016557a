package node

import (
	"testing"
	"testing/fstest"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/query"
)

func TestSlugsSurviveTheirIRIs(t *testing.T) {
	for slug, encoded := range map[string]string{
		"My-Doc":       "My-Doc",
		"a b%20c":      "a%20b%2520c",
		"引き継ぎ/v2":      "引き継ぎ/v2",
		"<x>\n{\"#\"}": "%3Cx%3E%0A%7B%22%23%22%7D",
	} {
		iri := IRI("handoff", slug)
		if iri.Value() != ops.Namespace+"handoff/"+encoded || Slug("handoff", iri) != slug {
			t.Errorf("%q became %s and then %q", slug, iri, Slug("handoff", iri))
		}
	}
	if got := Slug("handoff", rdf.IRI("http://example.com/notes/h1")); got != "h1" {
		t.Errorf("a foreign IRI gave the slug %q", got)
	}
}

func TestNodesGatherSeveralValuesAcrossGraphs(t *testing.T) {
	statements := Statements{Files: fstest.MapFS{
		"add.ru": {Data: []byte(`INSERT {
			GRAPH ops:one { ?node ops:name ?name ; ops:lane ?lane ; ops:at "2026-01-02T00:00:00Z", "never" }
			GRAPH ops:two { ?node ops:name "z" ; ops:at "2026-01-01T00:00:00Z" } } WHERE {}`)},
		"all.rq": {Data: []byte(`SELECT ?node ?property ?value { ?node ?property ?value }`)},
	}}
	const name = `"} ; DROP ALL`
	err := graph.InMemory().Update(t.Context(), func(tx *graph.Tx) error {
		bindings := query.Bindings{"node": IRI("note", "n"), "name": rdf.String(name), "lane": Optional("")}
		if err := statements.Update(t.Context(), "add.ru", bindings, tx); err != nil {
			return err
		}
		nodes, err := statements.Nodes(t.Context(), "all.rq", nil, tx)
		if err != nil || len(nodes) != 1 {
			t.Fatalf("got %d nodes, %v", len(nodes), err)
		}
		n := nodes[0]
		if n.Text("name") != name || !n.Has("name", "z") || n.Terms("lane") != nil || n.Earliest("at").Day() != 1 || n.Latest("at").Day() != 2 {
			t.Errorf("read back as %v", n)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
