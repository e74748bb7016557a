package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/app"
	"github.com/base/base/internal/app/answer"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/query"
	"github.com/base/base/query/results"
)

const (
	queryTimeout = 30 * time.Second
	queryMemory  = 512 << 20
	maxAnswer    = 1 << 20
)

var errLongAnswer = plain.WithHint(errors.New("the answer is over 1 MiB"), "add a LIMIT, or select less")

type queryInput struct {
	Query string `json:"query" jsonschema:"the prefixes ops, rdf, rdfs and xsd are declared"`
}

// runQuery gives solutions as SPARQL JSON, and triples as N-Triples.
func runQuery(a *app.App, ctx context.Context, in queryInput) (string, error) {
	q, err := query.Prepare(in.Query, query.Options{Name: "query", Prefixes: node.Prefixes()})
	if err != nil {
		return "", plain.WithHint(err, "this tool is read-only: it takes SELECT, ASK, CONSTRUCT and DESCRIBE")
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	format := answer.Results(results.JSON)
	if answer.GivesTriples(q) {
		format = answer.RDF(syntax.NTriples)
	}
	var out boundedText
	err = a.Query(ctx, q, query.RunOptions{UnionDefaultGraph: true, MemoryLimit: queryMemory}, format, &out)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("the query was stopped after %s", queryTimeout)
	}
	return out.text.String(), err
}

// boundedText is a query's output, which a model has to read, so it is bounded.
type boundedText struct{ text strings.Builder }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > maxAnswer {
		return 0, errLongAnswer
	}
	return b.text.Write(p)
}
