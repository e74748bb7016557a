package cli

import (
	"context"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/base/base/graph"
	"github.com/base/base/internal/app/answer"
	"github.com/base/base/query"
	"github.com/base/base/query/results"
)

func init() { register(queryCommands) }

func queryCommands() []*command {
	return []*command{{
		name: "query", category: graphData, args: "[TEXT]", bareStore: true, run: runQuery,
		summary: "run a SPARQL query on both tiers",
		details: requestHelp + "\nCONSTRUCT and DESCRIBE give Turtle unless told otherwise.",
		example: "base query 'SELECT ?type (COUNT(*) AS ?n) { ?s a ?type } GROUP BY ?type'",
		flags: append(requestFlags(),
			stringFlag("format", "print `FORMAT`: "+queryFormats),
			&cli.BoolFlag{Name: "union", Value: true, Usage: "the default graph is the union of all graphs, unless --union=false"},
			boolFlag("explain", "run the query, and print its plan with estimated and actual rows")),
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
	if err := format.Check(q); err != nil {
		return usageError{err}
	}
	r.run.UnionDefaultGraph = c.Bool("union")
	defer collectNear(r.run.MemoryLimit)()
	return r.limited(c.ctx, func(ctx context.Context) error {
		return c.viewStores(func(txs ...*graph.Tx) error {
			if c.Bool("explain") {
				return c.printExplanation(q.Explain(ctx, r.run, txs...))
			}
			return c.stream(ctx, func(out io.Writer) error { return answer.Write(ctx, out, format, q, r.run, txs...) })
		})
	})
}

// answerFormat is what --format or --json asks for. With neither, it is zero.
func (c *call) answerFormat() (answer.Format, error) {
	name := c.String("format")
	switch {
	case c.json && name != "" && !strings.EqualFold(name, "json"):
		return answer.Format{}, conflict("--json", "--format "+name)
	case c.json:
		return answer.Results(results.JSON), nil
	case name == "":
		return answer.Format{}, nil
	}
	format, ok := answer.ParseFormat(name)
	if !ok {
		return format, usagef("unknown format %q: use %s", name, queryFormats)
	}
	return format, nil
}

func (c *call) printExplanation(plan string, err error) error {
	if err != nil {
		return err
	}
	return c.print(struct {
		Plan string `json:"plan"`
	}{plan}, func() { c.printText(plan) })
}
