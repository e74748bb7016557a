package query

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
)

// product is an [Aggregate] of integers.
type product struct{ value int64 }

func (p *product) Add(term rdf.Term) error {
	n, err := term.Int64()
	p.value *= n
	return err
}

func (p *product) Result() (rdf.Term, error) { return rdf.Integer(p.value), nil }

func TestExtensions(t *testing.T) {
	o := testOptions
	o.Aggregates = map[string]func() Aggregate{namespace + "product": func() Aggregate { return &product{1} }}
	o.Functions = map[string]Function{
		namespace + "none":     func(context.Context, []rdf.Term) (rdf.Term, error) { return rdf.Term{}, nil },
		namespace + "relative": func(context.Context, []rdf.Term) (rdf.Term, error) { return rdf.IRI("a"), nil },
		namespace + "fail":     func(context.Context, []rdf.Term) (rdf.Term, error) { return rdf.Term{}, errors.New("broken") },
	}
	view(t, graph.InMemory(), func(tx *graph.Tx) {
		for selection, want := range map[string]string{
			`(:product(?n) AS ?a) (:product(DISTINCT ?n) AS ?b)`:  "12 6",
			`(:product(?unbound) AS ?a)`:                          "-",
			`(:product(STR(?n)) AS ?a)`:                           `calling <http://example.org/product>: "2" is not an integer that fits in 64 bits`,
			`DISTINCT (COALESCE(:none(?n), :fail(?no), 7) AS ?a)`: "7",
			`(:fail(?n) AS ?a)`:                                   "calling <http://example.org/fail>: broken",
			`(:relative() AS ?a)`:                                 "calling <http://example.org/relative>: 'a' is not an absolute IRI",
		} {
			got, err := results(t, must(Prepare(`SELECT `+selection+` { VALUES ?n { 2 2 3 } }`, o)), RunOptions{}, tx)
			if err != nil {
				got = []string{err.Error()}
			}
			if !slices.Equal(got, []string{want}) {
				t.Errorf("%s: got %q, want %q", selection, got, want)
			}
		}
	})
}
