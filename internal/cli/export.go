package cli

import (
	"io"

	"github.com/base/base/internal/app"
)

func exportCommands() []*command {
	return []*command{{
		name: "export", bareStore: true, noJSON: "RDF; base query --json gives JSON",
		summary: "write the graph to stdout as RDF",
		details: "The output is sorted, so two exports diff well. It covers the workspace\n" +
			"tier, or with -g the global one. N-Triples, Turtle and RDF/XML cannot\n" +
			"name graphs, so they get the triples of all graphs together.",
		example: "base export > graph.nq\nbase export --format trig\nbase export --graph urn:shop:stock --format ttl",
		flags: flags(
			stringFlag("format", "write `FORMAT`: nq (the default), trig, jsonld, nt, ttl or rdf"),
			stringFlag("graph", "write only the named graph `IRI`"),
			boolFlag("canonical", "put language tags in lower case, as canonical N-Quads and N-Triples have them"),
			boolFlag("workspace", "the workspace tier (the default)"),
			boolFlag("both-tiers", "the global tier too, whose notes may be private"),
		),
		exclusive: []string{"workspace", "both-tiers", "global", "store"},
		run:       exportGraph,
	}}
}

func exportGraph(c *call) error {
	format, err := c.rdfFormat()
	if err != nil {
		return err
	}
	only, err := c.iriFlag("graph")
	if err != nil {
		return err
	}
	return c.stream(c.ctx, func(out io.Writer) error {
		return c.app.Export(c.ctx, app.Export{Format: format, Graph: only, BothTiers: c.Bool("both-tiers"), Canonical: c.Bool("canonical")}, out)
	})
}
