package conformance

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"path"
	"slices"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/test/w3c"
	"github.com/base/base/query"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/parser"
	"github.com/base/base/query/results"
)

// document is a data file and the graph that it fills: the default graph, if zero.
type document struct {
	file  string
	graph rdf.Term
}

// dataset reads documents, keeping their blank nodes apart.
func dataset(t *testing.T, documents []document) (quads []rdf.Quad) {
	t.Helper()
	for i, d := range documents {
		own := func(blank rdf.Term) rdf.Term { return rdf.Blank(fmt.Sprintf("d%d_%s", i, blank.Value())) }
		for _, q := range w3c.Quads(t, d.file) {
			quads = append(quads, rdf.Quad{
				Subject: q.Subject.MapBlanks(own), Predicate: q.Predicate, Object: q.Object.MapBlanks(own), Graph: cmp.Or(q.Graph.MapBlanks(own), d.graph),
			})
		}
	}
	return quads
}

// storeOf commits documents to a new store on disk.
func storeOf(t *testing.T, documents []document) *graph.Store {
	t.Helper()
	store, err := graph.Open(t.TempDir(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := store.Close(); err != nil {
			t.Error(err)
		}
	})
	quads := dataset(t, documents)
	if err := store.Update(t.Context(), func(tx *graph.Tx) error { return tx.Add(quads...) }); err != nil {
		t.Fatal(err)
	}
	return store
}

// queryDocuments lists a test's data, and the graphs that FROM and FROM NAMED would fetch.
func queryDocuments(action w3c.Node, from *algebra.Dataset) (documents []document) {
	for _, data := range action.All(w3c.QT + "data") {
		documents = append(documents, document{file: data.Value()})
	}
	var names []rdf.Term
	for _, data := range action.All(w3c.QT + "graphData") {
		names = append(names, data.Term)
	}
	if from != nil {
		names = slices.Concat(names, from.Default, from.Named)
	}
	for i, name := range names {
		if !slices.Contains(names[:i], name) {
			documents = append(documents, document{name.Value(), name})
		}
	}
	return documents
}

// runQuery compares the respelled variables as it does computed ones.
func runQuery(t *testing.T, test w3c.Test, respelled ...string) error {
	t.Helper()
	text, options := request(t, test.Action.Get(w3c.QT+"query").Value())
	q, err := query.Prepare(text, options)
	if err != nil {
		return err
	}
	parsed, err := parser.Query(text, parser.Options{Base: options.Base})
	if err != nil {
		return err
	}
	return storeOf(t, queryDocuments(test.Action, parsed.Dataset)).View(func(tx *graph.Tx) error {
		if q.Form() == query.Construct || q.Form() == query.Describe {
			return compareQuads(q.Triples(t.Context(), query.RunOptions{}, tx), w3c.Quads(t, test.Result.Value()))
		}
		format, want := expectedAnswer(t, test.Result.Value())
		written, err := write(t, q, tx, format, query.RunOptions{Service: endpoints(t, test.Action)})
		if err != nil {
			return err
		}
		got, err := readAnswer(format, written)
		if err != nil {
			return fmt.Errorf("reading our own %v: %w", format, err)
		}
		return rulesOf(test, parsed, respelled).compare(got, want)
	})
}

// expectedAnswer reads a result file, and says in which format to write ours.
func expectedAnswer(t *testing.T, file string) (results.Format, answer) {
	t.Helper()
	format, ok := map[string]results.Format{".srx": results.XML, ".srj": results.JSON, ".csv": results.CSV, ".tsv": results.TSV}[path.Ext(file)]
	if !ok {
		return results.JSON, readResultSet(t, w3c.Quads(t, file))
	}
	want, err := readAnswer(format, w3c.File(t, file))
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return format, want
}

// write runs a SELECT or an ASK, so that every test tries a result writer too.
func write(t *testing.T, q *query.Query, tx *graph.Tx, format results.Format, o query.RunOptions) ([]byte, error) {
	t.Helper()
	var out bytes.Buffer
	if q.Form() == query.Ask {
		found, err := q.Ask(t.Context(), o, tx)
		if err == nil {
			err = results.WriteBoolean(&out, format, found)
		}
		return out.Bytes(), err
	}
	w, err := results.NewWriter(&out, format, q.Variables(), nil)
	if err != nil {
		return nil, err
	}
	for solution, err := range q.Select(t.Context(), o, tx) {
		if err == nil {
			err = w.Write(solution.Terms())
		}
		if err != nil {
			return nil, err
		}
	}
	err = w.Close()
	return out.Bytes(), err
}

// updateDocuments lists the graphs of a store before or after an update.
func updateDocuments(state w3c.Node) (documents []document) {
	for _, data := range state.All(w3c.UT + "data") {
		documents = append(documents, document{file: data.Value()})
	}
	for _, data := range state.All(w3c.UT + "graphData") {
		documents = append(documents, document{data.Get(w3c.UT + "graph").Value(), rdf.IRI(data.Get(rdf.RDFSNamespace + "label").Value())})
	}
	return documents
}

func runUpdate(t *testing.T, test w3c.Test) error {
	t.Helper()
	update, err := query.PrepareUpdate(request(t, test.Action.Get(w3c.UT+"request").Value()))
	if err != nil {
		return err
	}
	store := storeOf(t, updateDocuments(test.Action))
	err = store.Update(t.Context(), func(tx *graph.Tx) error {
		return update.Run(t.Context(), query.RunOptions{AllowLoad: true}, tx)
	})
	if err != nil {
		return err
	}
	if err := store.Check(t.Context()); err != nil {
		return err
	}
	return store.View(func(tx *graph.Tx) error {
		return compareQuads(tx.Match(graph.Pattern{}), dataset(t, updateDocuments(test.Result)))
	})
}

func compareQuads(quads iter.Seq2[rdf.Quad, error], want []rdf.Quad) error {
	var got []rdf.Quad
	for q, err := range quads {
		if err != nil {
			return err
		}
		if slices.Contains(got, q) {
			return fmt.Errorf("got %v twice", q)
		}
		got = append(got, q)
	}
	if !w3c.Isomorphic(got, want) {
		return fmt.Errorf("got:\n%swant:\n%s", w3c.Text(got), w3c.Text(want))
	}
	return nil
}
