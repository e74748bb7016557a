package syntax_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/test/w3c"
)

var suites = map[syntax.Format]string{
	syntax.NTriples: "rdf-n-triples",
	syntax.NQuads:   "rdf-n-quads",
	syntax.Turtle:   "rdf-turtle",
	syntax.TriG:     "rdf-trig",
	syntax.RDFXML:   "rdf-xml",
}

func TestW3C(t *testing.T) {
	// A test with a store mostly waits for the disk, so run more than -parallel would.
	slots := make(chan struct{}, 16)
	var running sync.WaitGroup
	defer running.Wait()
	for format, folder := range suites {
		tests := w3c.Manifest(t, "rdf/rdf12/"+folder+"/manifest.ttl") // which includes that of RDF 1.1
		t.Logf("%s: %d tests", format, len(tests))
		for _, test := range tests {
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots }()
				t.Run(test.Name, func(t *testing.T) { runW3C(t, format, test) })
			})
		}
	}
}

func runW3C(t *testing.T, format syntax.Format, test w3c.Test) {
	file := test.Action.Value()
	got, err := readAll(string(w3c.File(t, file)), format, syntax.Options{Base: file})
	if strings.Contains(test.Type, "Negative") {
		if fault := new(syntax.Error); !errors.As(err, &fault) {
			t.Fatalf("got %v, want a syntax error", err)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	if strings.HasSuffix(test.Type, "Eval") {
		wantSame(t, throughStore(t, got), w3c.Quads(t, test.Result.Value()))
	} else if strings.HasSuffix(test.Type, "C14N") {
		got = canonical(throughStore(t, got))
		want := slices.Sorted(strings.Lines(string(w3c.File(t, test.Result.Value()))))
		if text := mustWrite(t, got, format, nil); text != strings.Join(want, "") {
			t.Fatalf("got %q, want %q", text, want)
		}
	} else if !strings.HasSuffix(test.Type, "PositiveSyntax") {
		t.Fatalf("unknown type of test %s", test.Type)
	}
	wantRoundTrip(t, got)
}

// throughStore imports quads into a store on disk and returns what it then holds.
func throughStore(t *testing.T, quads []rdf.Quad) (stored []rdf.Quad) {
	store, err := graph.Open(t.TempDir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	err = store.Update(t.Context(), func(tx *graph.Tx) error { return tx.Add(quads...) })
	err = errors.Join(err, store.View(func(tx *graph.Tx) error {
		for q, err := range tx.Sorted() {
			if err != nil {
				return err
			}
			stored = append(stored, q)
		}
		return nil
	}))
	if err = errors.Join(err, store.Close()); err != nil {
		t.Fatal(err)
	}
	return stored
}

// fataler is what [testing.T] and rapid's T share.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func readAll(text string, f syntax.Format, o syntax.Options) (quads []rdf.Quad, err error) {
	for q, err := range syntax.Read(strings.NewReader(text), f, o) {
		if err != nil {
			return quads, err
		}
		quads = append(quads, q)
	}
	return quads, nil
}

func mustRead(t fataler, text string, f syntax.Format) []rdf.Quad {
	t.Helper()
	quads, err := readAll(text, f, syntax.Options{})
	if err != nil {
		t.Fatalf("%v, reading:\n%.2000s", err, text)
	}
	return quads
}

func mustWrite(t fataler, quads []rdf.Quad, f syntax.Format, prefixes map[string]string) string {
	t.Helper()
	var text strings.Builder
	w, err := syntax.NewWriter(&text, f, prefixes)
	if err != nil {
		t.Fatalf("%v", err)
	}
	for _, q := range quads {
		err = errors.Join(err, w.Write(q))
	}
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatalf("%v", err)
	}
	return text.String()
}

func wantSame(t fataler, got, want []rdf.Quad) {
	t.Helper()
	if !w3c.Isomorphic(got, want) {
		t.Fatalf("got:\n%.2000s\nwant:\n%.2000s", w3c.Text(got), w3c.Text(want))
	}
}

func wantRoundTrip(t fataler, quads []rdf.Quad) {
	t.Helper()
	prefixes := map[string]string{"": "http://a.example/", "xsd": rdf.XSDNamespace}
	for _, f := range []syntax.Format{syntax.NQuads, syntax.TriG} {
		wantSame(t, mustRead(t, mustWrite(t, quads, f, prefixes), f), quads)
	}
	for _, f := range []syntax.Format{syntax.RDFXML, syntax.JSONLD} {
		held := slices.DeleteFunc(slices.Clone(quads), func(q rdf.Quad) bool { return !holds(f, q) })
		wantSame(t, canonical(mustRead(t, mustWrite(t, held, f, prefixes), f)), canonical(held))
	}
}

// holds reports whether a format's writer takes a quad.
func holds(f syntax.Format, q rdf.Quad) bool {
	w, err := syntax.NewWriter(io.Discard, f, nil)
	return err == nil && w.Write(q) == nil
}

func canonical(quads []rdf.Quad) []rdf.Quad {
	for i := range quads {
		quads[i].Object = quads[i].Object.Canonical()
	}
	return quads
}
