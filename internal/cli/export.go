package cli

import (
	"bytes"
	"io"
	"iter"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/node"
)

func init() { register(exportCommands) }

func exportCommands() []*command {
	return []*command{{
		name: "export", category: graphData, bareStore: true, noJSON: "RDF; base query --json gives JSON",
		summary: "write the graph to stdout as RDF",
		details: "The output is sorted, so two exports diff well. Like every read it covers both\n" +
			"tiers, unless -g or --workspace picks one. N-Triples and Turtle cannot name\n" +
			"graphs, so they get the triples of all graphs together.",
		example: "base export > graph.nq\nbase export --workspace --format trig\nbase export --graph urn:shop:stock --format ttl",
		flags: flags(
			stringFlag("format", "write `FORMAT`: nq (the default), trig, nt or ttl"),
			stringFlag("graph", "write only the named graph `IRI`"),
			boolFlag("workspace", "leave out the global tier"),
		),
		exclusive: []string{"workspace", "global", "store"},
		run:       exportGraph,
	}}
}

type quadSeq = iter.Seq2[rdf.Quad, error]

func exportGraph(c *call) error {
	format, err := c.rdfFormat()
	if err != nil {
		return err
	}
	only, err := c.iriFlag("graph")
	if err != nil {
		return err
	}
	return c.stream(c.ctx, func(out io.Writer) error { return c.export(out, format, only) })
}

func (c *call) export(out io.Writer, format syntax.Format, only rdf.Term) error {
	w, err := syntax.NewWriter(out, format, node.Prefixes())
	if err != nil {
		return usageError{err}
	}
	export := func(txs ...*graph.Tx) error { return c.writeSorted(w, sortedUnion(txs), format, only) }
	if !c.Bool("workspace") {
		return c.viewStores(export)
	}
	tier, err := c.writingTier()
	if err != nil {
		return err
	}
	return tier.View(c.ctx, func(tx *graph.Tx) error { return export(tx) })
}

// writeSorted relies on the order of quads to drop the repeats that come of
// joining tiers or graphs.
func (c *call) writeSorted(w *syntax.Writer, quads quadSeq, format syntax.Format, only rdf.Term) error {
	var last rdf.Quad
	namesLost := false
	for q, err := range quads {
		if err == nil {
			err = c.ctx.Err()
		}
		if err != nil {
			return err
		}
		if !only.IsZero() && q.Graph != only {
			continue
		}
		if !format.HasGraphs() {
			namesLost = namesLost || q.Graph != only
			q.Graph = rdf.Term{}
		}
		if q != last {
			if err := w.Write(q); err != nil {
				return err
			}
		}
		last = q
	}
	if err := w.Close(); err != nil {
		return err
	}
	if namesLost {
		c.warnf("%s cannot name graphs, so their triples were merged; --format nq or trig keeps the names", format)
	} else if !only.IsZero() && last == (rdf.Quad{}) {
		c.warnf("there is nothing in the graph %s", only)
	}
	return nil
}

// sortedUnion yields the quads of all txs in the order of [graph.Tx.Sorted].
func sortedUnion(txs []*graph.Tx) quadSeq {
	union := txs[0].Sorted()
	for _, tx := range txs[1:] {
		union = mergeSorted(union, tx.Sorted())
	}
	return union
}

func mergeSorted(first, second quadSeq) quadSeq {
	return func(yield func(rdf.Quad, error) bool) {
		next, stop := iter.Pull2(second)
		defer stop()
		var waitingLine, line []byte
		waiting, waitingErr, more := next()
		for q, err := range first {
			for more && err == nil {
				waitingLine, line = waiting.Append(waitingLine[:0]), q.Append(line[:0])
				if waitingErr == nil && bytes.Compare(waitingLine, line) > 0 {
					break
				}
				if !yield(waiting, waitingErr) {
					return
				}
				waiting, waitingErr, more = next()
			}
			if !yield(q, err) {
				return
			}
		}
		for more && yield(waiting, waitingErr) {
			waiting, waitingErr, more = next()
		}
	}
}
