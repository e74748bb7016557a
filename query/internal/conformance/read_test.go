package conformance

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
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

func readAnswer(format results.Format, data []byte) (answer, error) {
	switch format {
	case results.XML:
		return readXML(data)
	case results.JSON:
		return readJSON(data)
	case results.CSV:
		records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
		if err != nil {
			return answer{}, err
		}
		return readRecords(records, "", csvTerm)
	default:
		var records [][]string
		for line := range strings.Lines(string(data)) {
			records = append(records, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
		}
		return readRecords(records, "?", tsvTerm)
	}
}

// writtenTerm is a term as the XML and JSON formats both describe it.
type writtenTerm struct {
	XMLName  xml.Name `json:"-"`
	Type     string   `json:"type" xml:"-"`
	Value    string   `json:"value" xml:",chardata"`
	Language string   `json:"xml:lang" xml:"http://www.w3.org/XML/1998/namespace lang,attr"`
	Datatype string   `json:"datatype" xml:"datatype,attr"`
}

func (w writtenTerm) term() rdf.Term {
	switch kind := cmp.Or(w.Type, w.XMLName.Local); {
	case kind == "uri":
		return rdf.IRI(w.Value)
	case kind == "bnode":
		return rdf.Blank(w.Value)
	case kind != "literal":
		return rdf.Term{}
	case w.Language != "":
		return rdf.LangString(w.Value, w.Language)
	}
	return rdf.Typed(w.Value, w.Datatype)
}

func readXML(data []byte) (answer, error) {
	var document struct {
		XMLName   xml.Name `xml:"http://www.w3.org/2005/sparql-results# sparql"`
		Boolean   string   `xml:"boolean"`
		Variables []struct {
			Name string `xml:"name,attr"`
		} `xml:"head>variable"`
		Results []struct {
			Bindings []struct {
				Name string      `xml:"name,attr"`
				Term writtenTerm `xml:",any"`
			} `xml:"binding"`
		} `xml:"results>result"`
	}
	err := xml.Unmarshal(data, &document)
	a := answer{boolean: strings.TrimSpace(document.Boolean)}
	for _, variable := range document.Variables {
		a.variables = append(a.variables, variable.Name)
	}
	for _, result := range document.Results {
		s := solution{}
		for _, binding := range result.Bindings {
			s[binding.Name] = binding.Term.term()
		}
		a.solutions = append(a.solutions, s)
	}
	return a, err
}

func readJSON(data []byte) (answer, error) {
	var document struct {
		Boolean json.RawMessage
		Head    struct{ Vars []string }
		Results struct{ Bindings []map[string]writtenTerm }
	}
	err := json.Unmarshal(data, &document)
	a := answer{boolean: string(document.Boolean), variables: document.Head.Vars}
	for _, result := range document.Results.Bindings {
		s := solution{}
		for name, written := range result {
			s[name] = written.term()
		}
		a.solutions = append(a.solutions, s)
	}
	return a, err
}

// readRecords reads the lines of CSV or TSV, in whose header a sigil starts each name.
func readRecords(records [][]string, sigil string, readTerm func(string) (rdf.Term, error)) (a answer, err error) {
	for _, field := range records[0] {
		name, ok := strings.CutPrefix(field, sigil)
		if !ok {
			return a, fmt.Errorf("%q does not name a variable", field)
		}
		a.variables = append(a.variables, name)
	}
	for _, record := range records[1:] {
		if len(record) != len(a.variables) {
			return a, fmt.Errorf("%q does not have a field for each variable", record)
		}
		s := solution{}
		for i, field := range record {
			if field == "" {
				continue
			}
			if s[a.variables[i]], err = readTerm(field); err != nil {
				return a, err
			}
		}
		a.solutions = append(a.solutions, s)
	}
	return a, nil
}

func csvTerm(field string) (rdf.Term, error) {
	if label, ok := strings.CutPrefix(field, "_:"); ok {
		return rdf.Blank(label), nil
	}
	return rdf.String(field), nil
}

func tsvTerm(field string) (term rdf.Term, err error) {
	if strings.HasPrefix(field, "_:") {
		return csvTerm(field)
	}
	for q, readErr := range syntax.Read(strings.NewReader("<urn:s> <urn:p> "+field+" ."), syntax.Turtle, syntax.Options{}) {
		term, err = q.Object, readErr
	}
	return term, err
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
