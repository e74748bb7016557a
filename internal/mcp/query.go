package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/app/answer"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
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
	format := answer.Results(results.JSON)
	if answer.GivesTriples(q) {
		format = answer.RDF(syntax.NTriples)
	}
	var out boundedText
	err = c.Tiers.View(ctx, c.Global, func(txs ...*graph.Tx) error {
		return answer.Write(ctx, &out, format, q, query.RunOptions{UnionDefaultGraph: true, MemoryLimit: queryMemory}, txs...)
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the query was stopped after %s", queryPatience)
	}
	return result{text: out.text.String()}, err
}

// boundedText is a query's output, which a model has to read, so it is bounded.
type boundedText struct{ text strings.Builder }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxAnswer {
		return 0, errLongAnswer
	}
	return b.text.Write(p)
}
