package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/tiers"
)

// Export asks for the graph as RDF.
type Export struct {
	Format    syntax.Format
	Graph     rdf.Term // only this one, unless it is zero
	BothTiers bool     // not only the one that an import would write
	Canonical bool     // language tags in lower case
}

type quadSeq = iter.Seq2[rdf.Quad, error]

// Export writes the graph sorted, so that two exports diff well.
func (a *App) Export(ctx context.Context, r Export, out io.Writer) error {
	w, err := syntax.NewWriter(out, r.Format, node.Prefixes())
	if err != nil {
		return UsageError{err}
	}
	export := func(txs ...*graph.Tx) error { return a.writeSorted(ctx, w, sortedUnion(txs), r) }
	if a.Store != "" {
		return a.view(ctx, export)
	} else if r.BothTiers {
		return tiers.ViewAll(ctx, a.reading(), export)
	}
	tier, err := a.Tiers.Writing(a.Global)
	if err != nil {
		return err
	}
	return tier.View(ctx, func(tx *graph.Tx) error { return export(tx) })
}

// writeSorted relies on the order of quads to drop the repeats that come of
// joining tiers or graphs.
func (a *App) writeSorted(ctx context.Context, w *syntax.Writer, quads quadSeq, r Export) error {
	format, only := r.Format, r.Graph
	var last rdf.Quad
	namesLost := false
	for q, err := range quads {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if !only.IsZero() && q.Graph != only {
			continue
		}
		if !format.HasGraphs() {
			namesLost = namesLost || q.Graph != only
			q.Graph = rdf.Term{}
		}
		if r.Canonical {
			q.Object = q.Object.Canonical()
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
		a.Warn(fmt.Errorf("%s cannot name graphs, so their triples were merged; --format nq or trig keeps the names", format))
	} else if !only.IsZero() && last == (rdf.Quad{}) {
		a.Warn(fmt.Errorf("there is nothing in the graph %s", only))
	}
	return nil
}

// sortedUnion yields the quads of one or two transactions in the order of [graph.Tx.Sorted].
func sortedUnion(txs []*graph.Tx) quadSeq {
	if len(txs) == 1 {
		return txs[0].Sorted()
	}
	return func(yield func(rdf.Quad, error) bool) {
		next, stop := iter.Pull2(txs[1].Sorted())
		defer stop()
		waiting, waitingErr, more := next()
		for q, err := range txs[0].Sorted() {
			for ; more && err == nil && (waitingErr != nil || waiting.String() <= q.String()); waiting, waitingErr, more = next() {
				if !yield(waiting, waitingErr) {
					return
				}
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
