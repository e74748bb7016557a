package query

import (
	"slices"
	"strings"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
)

const namespace = "http://example.org/"

var testOptions = Options{Prefixes: map[string]string{"": namespace, "xsd": rdf.XSDNamespace}}

func iri(name string) rdf.Term { return rdf.IRI(namespace + name) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// storeOf returns a store on disk that holds quads written as in INSERT DATA.
func storeOf(t testing.TB, quads string) *graph.Store {
	t.Helper()
	store := must(graph.Open(t.TempDir(), nil))
	t.Cleanup(func() {
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	})
	if err := apply(t, store, "INSERT DATA {"+quads+"}", RunOptions{}); err != nil {
		t.Fatal(err)
	}
	return store
}

func apply(t testing.TB, store *graph.Store, text string, o RunOptions) error {
	u := must(PrepareUpdate(text, testOptions))
	return store.Update(t.Context(), func(tx *graph.Tx) error { return u.Run(t.Context(), o, tx) })
}

func view(t testing.TB, store *graph.Store, read func(*graph.Tx)) {
	t.Helper()
	err := store.View(func(tx *graph.Tx) error {
		read(tx)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// short writes terms briefly: "-" if unbound, "_" for any blank node, and IRIs
// and literals without namespace or datatype.
func short(terms ...rdf.Term) string {
	words := make([]string, len(terms))
	for i, term := range terms {
		switch words[i] = strings.TrimPrefix(term.Value(), namespace); {
		case term.IsZero():
			words[i] = "-"
		case term.Kind() == rdf.KindBlank:
			words[i] = "_"
		case term.Language() != "":
			words[i] += "@" + term.Language()
		}
	}
	return strings.Join(words, " ")
}

// results runs a query of any form, and returns a line for each result in order.
func results(t testing.TB, q *Query, o RunOptions, txs ...*graph.Tx) (lines []string, err error) {
	switch q.Form() {
	case Ask:
		found, err := q.Ask(t.Context(), o, txs...)
		return []string{short(rdf.Boolean(found))}, err
	case Select:
		for solution, err := range q.Select(t.Context(), o, txs...) {
			if err != nil {
				return nil, err
			}
			lines = append(lines, short(solution.Terms()...))
		}
	default:
		for quad, err := range q.Triples(t.Context(), o, txs...) {
			if err != nil {
				return nil, err
			}
			lines = append(lines, short(quad.Subject, quad.Predicate, quad.Object))
		}
	}
	return lines, nil
}

// answer returns a query's results on one line, sorted unless it ends in ORDER BY.
func answer(t testing.TB, text string, asWritten bool, o RunOptions, txs ...*graph.Tx) string {
	t.Helper()
	q, err := Prepare(text, testOptions)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	q.asWritten = asWritten
	lines, err := results(t, q, o, txs...)
	if err != nil {
		t.Fatalf("%.2000s\n%v", text, err)
	}
	if !strings.Contains(text[strings.LastIndex(text, "}")+1:], "ORDER BY") {
		slices.Sort(lines)
	}
	return strings.Join(lines, ", ")
}
