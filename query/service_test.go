package query

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
)

// endpoint answers for <http://example.org/far> from a store, and notes each request in log.
func endpoint(store *graph.Store, log *[]string) Service {
	return func(ctx context.Context, name, text string) iter.Seq2[Bindings, error] {
		return func(yield func(Bindings, error) bool) {
			if log != nil {
				*log = append(*log, text)
			}
			q, err := Prepare(text, Options{})
			if err != nil || name != namespace+"far" {
				yield(nil, errors.Join(err, fmt.Errorf("cannot answer %s", text)))
				return
			}
			err = store.View(func(tx *graph.Tx) error {
				for solution, err := range q.Select(ctx, RunOptions{Service: endpoint(store, log)}, tx) {
					bindings := Bindings{}
					for _, name := range q.Variables() {
						bindings[name] = solution.Get(name)
					}
					if err != nil || !yield(bindings, nil) {
						return err
					}
				}
				return nil
			})
			if err != nil {
				yield(nil, err)
			}
		}
	}
}

func TestServiceSendsBindingsInBatches(t *testing.T) {
	far := memoryStore(t, []string{numbered(300, `:n# :size # . `), numbered(100, `:other# :size 0 . `)})
	view(t, memoryStore(t, []string{numbered(500, `:n# a :Item ; :at :far . `)}), func(tx *graph.Tx) {
		for _, c := range []struct {
			where          string
			rows, requests int
		}{
			{`?s a :Item SERVICE :far { ?s :size ?n }`, 300, 3},
			{`SERVICE :far { ?s :size ?n } ?s a :Item`, 300, 3},
			{`?s a :Item OPTIONAL { SERVICE :far { ?s :size ?n } }`, 500, 3},
			{`?s a :Item MINUS { SERVICE :far { ?s :size ?n } }`, 200, 3},
			{`?s a :Item FILTER NOT EXISTS { SERVICE :far { ?s :size ?n FILTER(?n > 9) } }`, 210, 3},
			{`?s a :Item { SERVICE :far { ?s :size 1 } } UNION { SERVICE :far { ?s :size 2 } }`, 2, 6},
			{`SERVICE ?at { ?s :size ?n } ?s :at ?at`, 300, 3},
			{`?s a :Item SERVICE SILENT :down { ?s :size ?n }`, 500, 3},
			{`{ SELECT * { ?s a :Item SERVICE :far { ?s :size ?n } } LIMIT 1 }`, 1, 1},
		} {
			var log []string
			got := answer(t, `SELECT (COUNT(*) AS ?rows) {`+c.where+`}`, false, RunOptions{Service: endpoint(far, &log)}, tx)
			if got != strconv.Itoa(c.rows) || len(log) != c.requests || !strings.Contains(log[0], "VALUES (?s)") {
				t.Errorf("%s: %s rows from %d requests, want %d from %d\n%.200s", c.where, got, len(log), c.rows, c.requests, log)
			}
		}
	})
}

func TestServiceTakesConstantsAndKeepsBlankNodesApart(t *testing.T) {
	far := memoryStore(t, []string{people})
	view(t, far, func(tx *graph.Tx) {
		for _, c := range []struct {
			query, want string
			bindings    Bindings
		}{
			{query: `SELECT ?s { SERVICE :far { ?s :age ?a FILTER(BOUND(?least) && ?a > ?least) } }`, bindings: Bindings{"least": rdf.Integer(26)}, want: "ann"},
			{query: `ASK { SERVICE :far { ?s :mail ?m } }`, bindings: Bindings{"m": rdf.String(`" } #`)}, want: "false"},
			{query: `ASK { SERVICE :far { ?s ?p ?o } }`, bindings: Bindings{"s": rdf.IRI(`urn:a> ?p ?o } UNION { <urn:b`)}, want: "false"},
			{query: `SELECT ?s ?o { ?s :age 025 LATERAL { SERVICE :far { SELECT ?s ?o { ?s :knows ?o } ORDER BY DESC(?o) LIMIT 1 } } }`, want: "cy dee"},
			{query: `SELECT ?n { ?s :age 30 LATERAL { SERVICE :far { ?s :age [] { SELECT (COUNT(*) AS ?n) { ?s :age [] } } } } }`, want: "3"},
			{query: `ASK { :bob :home ?h SERVICE :far { ?h :town ?t } }`, want: "false"},
			{query: `SELECT ?t { SERVICE :far { :bob :home ?h . ?h :town ?t } FILTER isBlank(?h) }`, want: "Leeds"},
		} {
			if got := answer(t, c.query, false, RunOptions{Bindings: c.bindings, Service: endpoint(far, nil)}, tx); got != c.want {
				t.Errorf("%s\n got %q\nwant %q", c.query, got, c.want)
			}
		}
		var log []string
		answer(t, "ASK { SERVICE :far { # private\n ?s :age\t'1'^^xsd:int } }", false, RunOptions{Service: endpoint(far, &log)}, tx)
		if want := "SELECT * WHERE {\n{ ?s <" + namespace + "age> '1'^^<" + rdf.XSDNamespace + "int> }\n}"; log[0] != want {
			t.Errorf("sent %q, want %q", log[0], want)
		}
		for text, want := range map[string]string{`ASK { SERVICE :down {} }`: "SERVICE <" + namespace + "down>", `ASK { SERVICE ?e {} }`: "needs an IRI"} {
			if _, err := results(t, must(Prepare(text, testOptions)), RunOptions{Service: endpoint(far, nil)}, tx); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v", text, err)
			}
		}
	})
}
