package conformance

import (
	"bytes"
	"slices"
	"strconv"
	"testing"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/test/w3c"
	"github.com/base/base/query/results"
)

type solution map[string]rdf.Term

// answer is the result of a SELECT or an ASK.
type answer struct {
	boolean   string // "true" or "false" for an ASK
	variables []string
	solutions []solution
}

func readAnswer(format results.Format, data []byte) (a answer, err error) {
	reader, err := results.NewReader(bytes.NewReader(data), format)
	if err != nil {
		return a, err
	}
	if boolean, ok := reader.Boolean(); ok {
		a.boolean = strconv.FormatBool(boolean)
	}
	a.variables = reader.Variables()
	for terms, err := range reader.Solutions() {
		if err != nil {
			return a, err
		}
		s := solution{}
		for i, term := range terms {
			if !term.IsZero() {
				s[a.variables[i]] = term
			}
		}
		a.solutions = append(a.solutions, s)
	}
	return a, nil
}

// readResultSet reads the RDF vocabulary in which older tests give their results.
func readResultSet(t *testing.T, quads []rdf.Quad) answer {
	t.Helper()
	const rs = "http://www.w3.org/2001/sw/DataAccess/tests/result-set#"
	sets := w3c.NewGraph(quads).Instances(rs + "ResultSet")
	if len(sets) != 1 {
		t.Fatalf("the expected result has %d result sets", len(sets))
	}
	a := answer{boolean: sets[0].Get(rs + "boolean").Value()}
	for _, variable := range sets[0].All(rs + "resultVariable") {
		a.variables = append(a.variables, variable.Value())
	}
	index := func(n w3c.Node) int {
		i, _ := strconv.Atoi(n.Get(rs + "index").Value()) // 0 in a result that has no order
		return i
	}
	nodes := slices.Clone(sets[0].All(rs + "solution"))
	slices.SortStableFunc(nodes, func(a, b w3c.Node) int { return index(a) - index(b) })
	for _, node := range nodes {
		s := solution{}
		for _, binding := range node.All(rs + "binding") {
			s[binding.Get(rs+"variable").Value()] = binding.Get(rs + "value").Term
		}
		a.solutions = append(a.solutions, s)
	}
	return a
}
