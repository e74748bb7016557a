package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/app"
	"github.com/base/base/internal/app/answer"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/query"
	"github.com/base/base/query/results"
)

// consoleRows is how many rows the console shows. A download has them all.
const consoleRows = 200

// console is a query and what came of it.
type console struct {
	Examples []example
	Endpoint string

	Ran     bool
	Header  []string
	Rows    [][]string
	More    bool
	Verdict string // of an ASK
	Plan    string
	Took    time.Duration
	Formats []string // to download
	Fault   *fault
}

type example struct{ Name, Query string }

// fault is an error, with the line of the query that it is in, if any.
type fault struct {
	Text          string
	Line, Column  int
	Before, After string // that line, on each side of the column
}

func examples(bare bool) []example {
	general := []example{
		{"Classes", "SELECT ?class (COUNT(*) AS ?instances)\nWHERE { ?node a ?class }\nGROUP BY ?class\nORDER BY DESC(?instances)"},
		{"Graphs", "SELECT ?graph (COUNT(*) AS ?triples)\nWHERE { GRAPH ?graph { ?s ?p ?o } }\nGROUP BY ?graph"},
		{"Some triples", "CONSTRUCT WHERE { ?s ?p ?o }\nLIMIT 20"},
	}
	if bare {
		return general
	}
	return append([]example{
		{"Open handoffs and forks", "SELECT ?kind ?project ?title ?created\nWHERE {\n  ?item a ops:Handoff ; ops:status \"open\" ;\n        ops:kind ?kind ; ops:project ?project ; ops:createdAt ?created .\n  OPTIONAL { ?item ops:title ?title }\n}\nORDER BY DESC(?created)"},
		{"Rulings", "SELECT ?ruling ?booked\nWHERE {\n  ?node ops:rulingText ?ruling ; ops:createdAt ?booked .\n  FILTER NOT EXISTS { ?node ops:retractedAt [] }\n}\nORDER BY ?booked"},
	}, general...)
}

func prepare(text string) (*query.Query, error) {
	options := query.Options{Name: "query", Prefixes: node.Prefixes()}
	q, err := query.Prepare(text, options)
	if _, asUpdate := query.PrepareUpdate(text, options); err != nil && asUpdate == nil {
		return nil, errors.New("this is an update, and the console only reads: run it with base update, or send it to the endpoint")
	}
	return q, err
}

func consolePage(v *visit) (content, error) {
	v.Title, v.Section, v.Still = "SPARQL", "console", true
	c := &console{Examples: examples(v.Bare), Endpoint: v.server.Address().Endpoint}
	text := v.Param("query")
	if c.Ran = strings.TrimSpace(text) != ""; c.Ran {
		if err := v.with(v.Place, func(a *app.App) error { return c.run(v, a, text) }); err != nil {
			_, words := v.server.endpoint.Explain(err)
			c.Fault = faultIn(text, words, err)
		}
	}
	return content{"console", c}, nil
}

func (c *console) run(v *visit, a *app.App, text string) error {
	q, err := prepare(text)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(v.Context(), v.server.endpoint.Timeout)
	defer cancel()
	defer func(start time.Time) { c.Took = time.Since(start).Round(100 * time.Microsecond) }(time.Now())
	if v.Param("plan") != "" {
		c.Plan, err = a.Explain(ctx, q, v.server.endpoint.RunOptions())
		return err
	}
	c.Header, c.Formats = q.Variables(), []string{"csv", "tsv", "json", "xml"}
	if answer.GivesTriples(q) {
		c.Header, c.Formats = []string{"subject", "predicate", "object"}, []string{"ttl", "nt", "jsonld", "rdf"}
	}
	format, prefixes := answer.Results(results.TSV), node.Prefixes()
	maps.Copy(prefixes, q.Prefixes())
	format.Rows = func(row []rdf.Term) (keep, more bool) {
		if c.More = len(c.Rows) == consoleRows; !c.More {
			cells := make([]string, len(row))
			for i, term := range row {
				cells[i] = cell(term, prefixes)
			}
			c.Rows = append(c.Rows, cells)
		}
		return false, !c.More
	}
	var out strings.Builder
	if err = a.Query(ctx, q, v.server.endpoint.RunOptions(), format, &out); q.Form() == query.Ask {
		c.Verdict = strings.TrimSpace(out.String())
	}
	return err
}

// cell is a term as a person reads it.
func cell(term rdf.Term, prefixes map[string]string) string {
	switch {
	case term.IsZero():
		return ""
	case term.Kind() == rdf.KindLiteral:
		return plain.Clip(plain.Text(term.Value()), 1000)
	case term.Kind() == rdf.KindIRI:
		for _, prefix := range slices.Sorted(maps.Keys(prefixes)) {
			if local, ok := strings.CutPrefix(term.Value(), prefixes[prefix]); ok {
				return prefix + ":" + local
			}
		}
	}
	return term.String()
}

func faultIn(text, words string, err error) *fault {
	at, ok := errors.AsType[*syntax.Error](err)
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	if !ok || at.Line < 1 || at.Line > len(lines) {
		return &fault{Text: words}
	}
	line := []rune(lines[at.Line-1])
	column := min(max(at.Column-1, 0), len(line))
	return &fault{at.Message, at.Line, at.Column, string(line[:column]), string(line[column:])}
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	v, err := s.visit(r)
	q, misread := prepare(v.Param("query"))
	format, known := answer.ParseFormat(v.Param("format"))
	if err = cmp.Or(err, misread); err != nil || !known {
		http.Error(w, fmt.Sprint(cmp.Or(err, errors.New("unknown format"))), http.StatusBadRequest)
		return
	}
	if strings.EqualFold(v.Param("format"), "csv") { // it is opened in a spreadsheet
		format.Rows = answer.KeepAsText
	}
	there := s.endpoint
	if !v.Bare {
		there.Caller.Dir, there.Caller.Global = v.Place.Root, v.Place.Global
	}
	there.Download(w, r, q, format, "results."+v.Param("format"))
}
