package cli

import (
	"context"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/app/answer"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/query"
	"github.com/base/base/query/remote"
	"github.com/base/base/query/results"
)

func sparqlCommands() []*command {
	return []*command{{
		name: "query", args: "[TEXT]", bareStore: true, run: runQuery,
		summary: "run a SPARQL query on both tiers",
		details: requestHelp + "\nCONSTRUCT and DESCRIBE give Turtle unless told otherwise.",
		example: "base query 'SELECT ?type (COUNT(*) AS ?n) { ?s a ?type } GROUP BY ?type'",
		flags: append(requestFlags(),
			stringFlag("format", "print `FORMAT`: "+queryFormats),
			&cli.BoolFlag{Name: "union", Value: true, Usage: "the default graph is the union of all graphs, unless --union=false"},
			boolFlag("explain", "run the query, and print its plan with estimated and actual rows")),
	}, {
		name: "update", args: "[TEXT]", bareStore: true, run: runUpdate,
		summary: "run a SPARQL update on one tier, all or nothing",
		details: requestHelp + "\nHandoffs and other nodes are in named graphs: reach them with GRAPH ?g { … }.",
		example: `base update 'INSERT DATA { <urn:shop> rdfs:label "The shop" }'`,
		flags:   requestFlags(),
	}}
}

const queryFormats = "table, json, xml, csv or tsv; for CONSTRUCT and DESCRIBE also ttl, nt, jsonld or rdf"

func runQuery(c *call) error {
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
	r.run.UnionDefaultGraph, r.run.Service = c.Bool("union"), remote.Service(nil)
	defer collectNear(r.run.MemoryLimit)()
	return r.limited(c.ctx, func(ctx context.Context) error {
		if c.Bool("explain") {
			plan, err := c.app.Explain(ctx, q, r.run)
			return c.printDocument("plan", plain.Text(plan), err)
		}
		return c.stream(ctx, func(out io.Writer) error { return c.app.Query(ctx, q, r.run, format, out) })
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
	if named, _ := results.ParseFormat(name); named == results.CSV {
		format.Rows = answer.KeepAsText
	}
	return format, nil
}

func runUpdate(c *call) error {
	r, err := c.readRequest()
	if err != nil {
		return err
	}
	update, err := query.PrepareUpdate(r.text, r.options)
	if err != nil {
		return c.misread(r, err)
	}
	r.run.AllowLoad, r.run.Service = true, remote.Service(nil)
	return r.limited(c.ctx, func(ctx context.Context) error { return c.tell(c.app.Update(ctx, update, r.run)) })
}
