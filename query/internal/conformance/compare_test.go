package conformance

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/test/w3c"
	"github.com/base/base/query/internal/algebra"
)

// rules say what two answers to a query may differ in, besides blank node labels.
type rules struct {
	// computed variables may differ in how a number or a language tag is spelled.
	// SPARQL leaves that open, and the suites expect both "2" and "2.0".
	computed []string
	// sorted variables must have their values in the same sequence. The others
	// may differ in sequence, since they do not break ties.
	sorted []string
	// reduced lets a solution come fewer times than expected, but at least once.
	reduced bool
}

func rulesOf(test w3c.Test, q *algebra.Query, computed []string) rules {
	r := rules{computed, sortedVariables(q), test.Get(w3c.MF+"resultCardinality").Value() == w3c.MF+"LaxCardinality"}
	algebra.Walk(q.Pattern, func(p algebra.Pattern) bool {
		if extend, ok := p.(*algebra.Extend); ok {
			for _, a := range extend.Assignments {
				r.computed = append(r.computed, string(a.Var))
			}
		}
		return true
	})
	return r
}

// sortedVariables returns the keys of the query's own ORDER BY. If the answer
// does not show them all, ties cannot be seen, so it returns every variable.
func sortedVariables(q *algebra.Query) (names []string) {
	p := q.Pattern
	for projected := false; !projected && q.Form == algebra.Select; p = algebra.Children(p)[0] {
		_, projected = p.(*algebra.Project)
	}
	order, ok := p.(*algebra.OrderBy)
	if !ok {
		return nil
	}
	var keys []algebra.Var
	for _, key := range order.Keys {
		v, _ := key.Expression.(algebra.Var)
		if keys = append(keys, v); !slices.Contains(q.Vars, v) {
			keys = q.Vars
			break
		}
	}
	for _, v := range keys {
		names = append(names, string(v))
	}
	return names
}

func (r rules) compare(got, want answer) error {
	if got.boolean != want.boolean {
		return fmt.Errorf("got the boolean %q, want %q", got.boolean, want.boolean)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got.variables)), slices.Sorted(slices.Values(want.variables))) {
		return fmt.Errorf("got the variables %v, want %v", got.variables, want.variables)
	}
	if r.reduced {
		want.solutions = reduce(want.solutions, got.solutions)
	}
	if !w3c.Isomorphic(r.encode(got), r.encode(want)) {
		return fmt.Errorf("got:\n%vwant:\n%v", got, want)
	}
	return nil
}

// reduce drops the repeats in all that kept does not have.
func reduce(all, kept []solution) (reduced []solution) {
	count := func(list []solution, s solution) int {
		return len(slices.DeleteFunc(slices.Clone(list), func(other solution) bool { return !maps.Equal(s, other) }))
	}
	for _, s := range all {
		if count(reduced, s) < max(1, count(kept, s)) {
			reduced = append(reduced, s)
		}
	}
	return reduced
}

// encode writes an answer as quads, such that answers are isomorphic when the rules allow.
func (r rules) encode(a answer) (quads []rdf.Quad) {
	for i, s := range a.solutions {
		node := rdf.Blank("solution " + strconv.Itoa(i))
		quads = append(quads, rdf.Quad{Subject: node})
		for name, term := range s {
			if slices.Contains(r.computed, name) {
				term = normalised(term)
			}
			quads = append(quads, rdf.Quad{Subject: node, Predicate: rdf.String(name), Object: term})
			if slices.Contains(r.sorted, name) {
				quads = append(quads, rdf.Quad{Subject: rdf.Integer(int64(i)), Predicate: rdf.String(name), Object: term})
			}
		}
	}
	return quads
}

// normalised spells a number or a language tag in one way, without the code under test.
func normalised(t rdf.Term) rdf.Term {
	switch t.Datatype() {
	case rdf.RDFLangString:
		return rdf.LangString(t.Value(), strings.ToLower(t.Language()))
	case rdf.XSDDecimal, rdf.XSDFloat, rdf.XSDDouble:
		if value, ok := new(big.Rat).SetString(t.Value()); ok {
			return rdf.Typed(value.String(), t.Datatype())
		}
	}
	return t
}

func (a answer) String() string {
	var text strings.Builder
	for _, s := range a.solutions {
		fmt.Fprintln(&text, " ", map[string]rdf.Term(s))
	}
	return text.String()
}

func TestComparisonIsStrict(t *testing.T) {
	column := func(terms ...rdf.Term) answer {
		a := answer{variables: []string{"x"}}
		for _, term := range terms {
			a.solutions = append(a.solutions, solution{"x": term})
		}
		return a
	}
	x, one, two := []string{"x"}, rdf.Typed("1", rdf.XSDDecimal), rdf.Integer(2)
	for name, c := range map[string]struct {
		rules     rules
		got, want answer
		same      bool
	}{
		"any order":          {rules{}, column(one, two), column(two, one), true},
		"sorted":             {rules{sorted: x}, column(one, two), column(two, one), false},
		"repeats":            {rules{}, column(one, one, two), column(one, two, two), false},
		"stored spelling":    {rules{}, column(one), column(rdf.Typed("1.0", rdf.XSDDecimal)), false},
		"computed spelling":  {rules{computed: x}, column(one), column(rdf.Typed("1.0", rdf.XSDDecimal)), true},
		"computed datatype":  {rules{computed: x}, column(one), column(rdf.Integer(1)), false},
		"blank nodes merged": {rules{}, column(rdf.Blank("a"), rdf.Blank("a")), column(rdf.Blank("a"), rdf.Blank("b")), false},
		"reduced":            {rules{reduced: true}, column(one), column(one, one), true},
		"reduced to nothing": {rules{reduced: true}, column(one), column(one, two), false},
		"reduced, yet more":  {rules{reduced: true}, column(one, one), column(one), false},
	} {
		if err := c.rules.compare(c.got, c.want); (err == nil) != c.same {
			t.Errorf("%s: %v", name, err)
		}
	}
}
