package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/plain"
	"github.com/base/base/query"
	"github.com/base/base/query/results"
)

const (
	queryPatience = 30 * time.Second
	queryMemory   = 512 << 20
	maxAnswer     = 1 << 20
)

var errLongAnswer = plain.WithHint(errors.New("the answer is over 1 MiB"), "add a LIMIT, or select less")

type queryInput struct {
	scope
	Query string `json:"query" jsonschema:"SELECT, ASK, CONSTRUCT or DESCRIBE; the prefixes ops, rdf, rdfs and xsd are declared"`
}

func (s *server) addQueryTool() {
	addTool(s, "query", reads, "Run a read-only SPARQL 1.1 query on the union of all graphs. Solutions come as SPARQL JSON, triples as N-Triples. "+
		"The classes include ops:Handoff (forks too, by ops:kind), ops:Reminder, ops:Note, ops:Task and ops:Ruling.", runQuery)
}

func runQuery(ctx context.Context, c call, in queryInput) (result, error) {
	q, err := query.Prepare(in.Query, query.Options{Name: "query", Prefixes: node.Prefixes()})
	if err != nil {
		return result{}, plain.WithHint(err, "this tool is read-only: it takes SELECT, ASK, CONSTRUCT and DESCRIBE")
	}
	ctx, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	var out answer
	err = c.Tiers.View(ctx, c.Global, func(txs ...*graph.Tx) error { return out.fill(ctx, q, txs) })
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the query was stopped after %s", queryPatience)
	}
	return result{text: out.text.String()}, err
}

// answer is a query's output, which a model has to read, so it is bounded.
type answer struct{ text strings.Builder }

func (a *answer) Write(p []byte) (int, error) {
	if a.text.Len()+len(p) > maxAnswer {
		return 0, errLongAnswer
	}
	return a.text.Write(p)
}

func (a *answer) fill(ctx context.Context, q *query.Query, txs []*graph.Tx) error {
	options := query.RunOptions{UnionDefaultGraph: true, MemoryLimit: queryMemory}
	switch q.Form() {
	case query.Ask:
		yes, err := q.Ask(ctx, options, txs...)
		if err != nil {
			return err
		}
		return results.WriteBoolean(a, results.JSON, yes)
	case query.Select:
		w, err := results.NewWriter(a, results.JSON, q.Variables(), nil)
		if err != nil {
			return err
		}
		for solution, err := range q.Select(ctx, options, txs...) {
			if err == nil {
				err = w.Write(solution.Terms())
			}
			if err != nil {
				return err
			}
		}
		return w.Close()
	}
	for triple, err := range q.Triples(ctx, options, txs...) {
		if err == nil {
			_, err = fmt.Fprintln(a, triple)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
