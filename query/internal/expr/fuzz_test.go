package expr

import (
	"os"
	"strings"
	"testing"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/parser"
)

// Whatever an expression gives can be stored, and then sorts where it did.
func FuzzResultsCanBeStored(f *testing.F) {
	cases, err := os.ReadFile("testdata/expressions.txt")
	if err != nil {
		f.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		if text, _, ok := strings.Cut(line, " => "); ok {
			f.Add(text)
		}
	}
	options := parser.Options{Base: "http://e/", Prefixes: map[string]string{"xsd": rdf.XSDNamespace, "rdf": rdf.RDFNamespace}}
	f.Fuzz(func(t *testing.T, text string) {
		q, err := parser.Query("ASK { FILTER("+text+") }", options)
		if err != nil {
			return
		}
		for _, e := range algebra.Expressions(q.Pattern) {
			row := newFixture()
			row.scope.Exists = func(*algebra.Exists) (func(Row) bool, error) { return func(Row) bool { return true }, nil }
			compiled, err := Compile(e, &row.scope)
			if err != nil {
				continue
			}
			v := compiled(row)
			if err := lex.CheckTerm(v.Term()); err != nil {
				t.Errorf("%s gives a term that cannot be stored: %v", text, err)
			}
			if v.Valid() && Order(v, FromTerm(v.Term())) != 0 {
				t.Errorf("%s gives %s, which sorts elsewhere once stored", text, v.Term())
			}
		}
	})
}
