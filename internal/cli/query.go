package cli

import (
	"context"
	"io"
	"iter"
	"maps"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/plain"
	"github.com/base/base/query"
	"github.com/base/base/query/results"
)

func init() { register(sparqlCommands) }

func sparqlCommands() []*command {
	return []*command{{
		name: "query", category: graphData, args: "[TEXT]", bareStore: true, run: runQuery,
		summary: "run a SPARQL query on both tiers",
		details: requestHelp + "\nCONSTRUCT and DESCRIBE give Turtle unless told otherwise.",
		example: "base query 'SELECT ?type (COUNT(*) AS ?n) { ?s a ?type } GROUP BY ?type'",
		flags: append(requestFlags(),
			stringFlag("format", "print `FORMAT`: "+queryFormats),
			&cli.BoolFlag{Name: "union", Value: true, Usage: "the default graph is the union of all graphs, unless --union=false"},
			boolFlag("explain", "run the query, and print its plan with estimated and actual rows")),
	}, {
		name: "update", category: graphData, args: "[TEXT]", bareStore: true, run: runUpdate,
		summary: "run a SPARQL update on one tier, all or nothing",
		details: requestHelp + "\nHandoffs and other nodes are in named graphs: reach them with GRAPH ?g { … }.",
		example: `base update 'INSERT DATA { <urn:shop> rdfs:label "The shop" }'`,
		flags:   requestFlags(),
	}}
}

const queryFormats = "table, json, xml, csv or tsv; for CONSTRUCT and DESCRIBE also nt or ttl"

func runQuery(c *call) error {
	delayCollection()
	format, err := c.answerFormat()
	if err != nil {
		return err
	}
	r, err := c.readRequest()
	if err != nil {
		return err
	}
	q, err := query.Prepare(r.text, r.options)
	if err != nil {
		return c.misread(r, err)
	}
	if format.isRDF && !givesTriples(q) {
		return usagef("%s gives no triples to write as %s: use table, json, xml, csv or tsv", q.Form(), format.rdf)
	}
	r.run.UnionDefaultGraph = c.Bool("union")
	defer collectNear(r.run.MemoryLimit)()
	return r.limited(c.ctx, func(ctx context.Context) error {
		return c.viewStores(func(txs []*graph.Tx) error {
			a := answering{ctx, q, r.run, txs}
			if c.Bool("explain") {
				return c.explainQuery(a)
			}
			return c.stream(ctx, func(out io.Writer) error { return a.write(out, format) })
		})
	})
}

func givesTriples(q *query.Query) bool {
	return q.Form() == query.Construct || q.Form() == query.Describe
}

// answerFormat is what --format or --json asks for. With neither, it is zero.
type answerFormat struct {
	isRDF, isResults bool
	rdf              syntax.Format
	results          results.Format
}

func (c *call) answerFormat() (answerFormat, error) {
	name := c.String("format")
	if c.json {
		if name != "" && !strings.EqualFold(name, "json") {
			return answerFormat{}, usagef("--json and --format %s ask for different things: give one of them", name)
		}
		name = "json"
	}
	if name == "" {
		return answerFormat{}, nil
	}
	if f, err := results.ParseFormat(name); err == nil {
		return answerFormat{isResults: true, results: f}, nil
	}
	if f, err := syntax.ParseFormat(name); err == nil && f != syntax.RDFXML {
		return answerFormat{isRDF: true, rdf: f}, nil
	}
	return answerFormat{}, usagef("unknown format %q: use %s", name, queryFormats)
}

// answering is a query that is ready to run.
type answering struct {
	ctx     context.Context
	query   *query.Query
	options query.RunOptions
	txs     []*graph.Tx
}

func (c *call) explainQuery(a answering) error {
	text, err := a.query.Explain(a.ctx, a.options, a.txs...)
	if err != nil {
		return err
	}
	if c.json {
		return c.printJSON(struct {
			Plan string `json:"plan"`
		}{text})
	}
	c.printf("%s\n", strings.TrimRight(plain.Text(text), "\n"))
	return nil
}

func (a answering) write(out io.Writer, f answerFormat) error {
	prefixes := node.Prefixes()
	maps.Copy(prefixes, a.query.Prefixes())
	switch {
	case a.query.Form() == query.Ask:
		found, err := a.query.Ask(a.ctx, a.options, a.txs...)
		if err != nil {
			return err
		}
		return results.WriteBoolean(out, f.results, found)
	case a.query.Form() == query.Select:
		w, err := results.NewWriter(out, f.results, a.query.Variables(), prefixes)
		if err != nil {
			return err
		}
		return drain(a.query.Select(a.ctx, a.options, a.txs...), w, func(s query.Solution) error { return w.Write(s.Terms()) })
	case f.isResults:
		w, err := results.NewWriter(out, f.results, []string{"subject", "predicate", "object"}, prefixes)
		if err != nil {
			return err
		}
		return drain(a.query.Triples(a.ctx, a.options, a.txs...), w, func(q rdf.Quad) error {
			return w.Write([]rdf.Term{q.Subject, q.Predicate, q.Object})
		})
	case !f.isRDF:
		f.rdf = syntax.Turtle
	}
	w, err := syntax.NewWriter(out, f.rdf, prefixes)
	if err != nil {
		return err
	}
	return drain(a.query.Triples(a.ctx, a.options, a.txs...), w, w.Write)
}

// drain writes each item, and ends the document only if all went well, so that
// a failed query's output does not look complete.
func drain[T any](items iter.Seq2[T, error], document io.Closer, write func(T) error) error {
	for item, err := range items {
		if err == nil {
			err = write(item)
		}
		if err != nil {
			return err
		}
	}
	return document.Close()
}
