package syntax_test

import (
	"flag"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
)

// TestMain fixes the seed of the property tests, unless -rapid.seed is given.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func quadGenerator(graphs bool) *rapid.Generator[rdf.Quad] {
	iri := rapid.Map(rapid.OneOf(
		rapid.StringMatching(`(http://a\.example/|urn:)[a1./#%:~é_-]{0,3}`),
		rapid.SampledFrom([]string{rdf.RDFType, rdf.RDFNil}),
	), rdf.IRI)
	blank := rapid.Map(rapid.StringMatching(`(anon|anon_|[aé1_])([.-]?[a1_])?`), rdf.Blank)
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`["'\\\r\n\tu0 #]{0,5}`), rapid.StringMatching(`[+-]?[01]{0,2}\.?[01]?([eE]-?1)? ?|true|TRUE`))
	datatype := rapid.SampledFrom([]string{rdf.XSDString, rdf.XSDInteger, rdf.XSDDecimal, rdf.XSDDouble, rdf.XSDBoolean, "urn:t"})
	literal := rapid.Custom(func(t *rapid.T) rdf.Term {
		if language := rapid.SampledFrom([]string{"", "", "en", "EN-gb-1996"}).Draw(t, "language"); language != "" {
			return rdf.DirLangString(text.Draw(t, "text"), language, rdf.Direction(rapid.IntRange(0, 2).Draw(t, "direction")))
		}
		return rdf.Typed(text.Draw(t, "text"), datatype.Draw(t, "datatype"))
	})
	few := rapid.SampledFrom([]rdf.Term{rdf.IRI("urn:a"), rdf.IRI("urn:b")}) // so that neighbours group
	graph := rapid.Just(rdf.Term{})
	if graphs {
		graph = rapid.OneOf(graph, few, iri, blank)
	}
	object := rapid.Custom(func(t *rapid.T) rdf.Term {
		object := rapid.OneOf(literal, iri, blank).Draw(t, "object")
		for range rapid.IntRange(-3, 2).Draw(t, "nesting") {
			object = rdf.Triple(rapid.OneOf(iri, blank).Draw(t, "subject"), iri.Draw(t, "predicate"), object)
		}
		return object
	})
	return rapid.Custom(func(t *rapid.T) rdf.Quad {
		return rdf.Quad{
			Subject:   rapid.OneOf(few, iri, blank).Draw(t, "subject"),
			Predicate: rapid.OneOf(few, iri).Draw(t, "predicate"),
			Object:    object.Draw(t, "object"),
			Graph:     graph.Draw(t, "graph"),
		}
	})
}

func TestWriter_ReadsBackEqual(t *testing.T) {
	prefixes := map[string]string{"": "http://a.example/", "a": "urn:", "true": "urn:a", "xsd": rdf.XSDNamespace}
	for _, format := range []syntax.Format{syntax.NTriples, syntax.NQuads, syntax.Turtle, syntax.TriG, syntax.RDFXML, syntax.JSONLD} {
		generator := rapid.SliceOfN(quadGenerator(format.HasGraphs()), 0, 40)
		t.Run(format.String(), rapid.MakeCheck(func(t *rapid.T) {
			quads := generator.Draw(t, "quads")
			if format >= syntax.RDFXML {
				quads = canonical(slices.DeleteFunc(quads, func(q rdf.Quad) bool { return !holds(format, q) }))
			}
			wantSame(t, mustRead(t, mustWrite(t, quads, format, prefixes), format), quads)
		}))
	}
}

func TestWriter_RefusesWhatWouldNotReadBack(t *testing.T) {
	iri := rdf.IRI("urn:a")
	for want, q := range map[string]rdf.Quad{
		"no named graphs":  {Object: iri, Graph: iri},
		"does not allow":   {},
		"not an absolute":  {Object: rdf.Typed("1", "int")},
		"with a space":     {Object: rdf.IRI("urn:a b")},
		"blank node label": {Object: rdf.Blank("a b")},
		"language tag":     {Object: rdf.LangString("a", "en_GB")},
		"not valid UTF-8":  {Object: rdf.String("\xff")},
	} {
		w, err := syntax.NewWriter(io.Discard, syntax.Turtle, nil)
		if err != nil {
			t.Fatal(err)
		}
		q.Subject, q.Predicate = iri, iri
		if err := w.Write(q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWriter_RefusesOnlyWhatItsFormatLacks(t *testing.T) {
	p := rdf.IRI("urn:p")
	for _, c := range []struct {
		predicate, object rdf.Term
		xml, json         bool
	}{
		{p, rdf.DirLangString("a\r\n<&", "ar", rdf.RTL), true, true},
		{rdf.IRI("urn:1😀"), rdf.Blank("1"), true, true},
		{p, rdf.Triple(rdf.Blank("b"), p, rdf.Integer(1)), true, false},
		{p, rdf.String("\x00"), false, true},
		{rdf.IRI("urn:1"), p, false, true},
		{rdf.IRI(rdf.RDFNamespace + "li"), p, false, true},
		{p, rdf.IRI("http://a:b/"), false, false},
	} {
		q := rdf.Quad{Subject: p, Predicate: c.predicate, Object: c.object}
		if xml, json := holds(syntax.RDFXML, q), holds(syntax.JSONLD, q); xml != c.xml || json != c.json {
			t.Errorf("%s: RDF/XML takes it: %t, JSON-LD: %t", q, xml, json)
		}
		wantRoundTrip(t, slices.DeleteFunc([]rdf.Quad{q}, func(rdf.Quad) bool { return !c.xml && !c.json }))
	}
}
