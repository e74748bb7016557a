package sessionstart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

const (
	signalMemory = 32 << 20
	cutLineChars = 1000
	frameChars   = 150 // enough for a heading and a count
	shortestLine = 8   // characters of a built-in signal's line, or near enough to set its LIMIT
)

// listing is the first lines of a signal, as many as a budget could show, and
// how many it has in all.
type listing struct {
	Lines []string
	Total int
	Cut   int // lines that have lost their end

	room    int // characters, after which lines are only counted
	longest int // characters of a line that is kept whole
}

// newListing keeps whole any line that the budget could show. It cuts a longer
// one to what leaves room for others, since nothing of it would be told otherwise.
func newListing(budget int) listing {
	return listing{room: budget, longest: max(cutLineChars, budget-frameChars)}
}

func (l *listing) add(template lineTemplate, row query.Solution) {
	if l.Total++; l.room <= 0 {
		return
	}
	text := template.line(func(name string) string { return row.Get(name).Value() }, l.longest+1)
	if utf8.RuneCountInString(text) > l.longest {
		text, l.Cut = plain.Clip(text, cutLineChars), l.Cut+1
	}
	l.Lines = append(l.Lines, text)
	l.room -= utf8.RuneCountInString(text) + len(bullet)
}

func prepare(text string) (*query.Query, error) {
	return query.Prepare(text, query.Options{Name: "query", Prefixes: node.Prefixes()})
}

// listBuiltIn runs a built-in signal's query on one tier. The rest are counted
// by a second query, and only when there are any.
func listBuiltIn(ctx context.Context, s *signal, from *source, budget int, tx *graph.Tx) (listing, error) {
	selection, selectionErr := node.Source(signalFiles, "signals/"+s.name+".rq")
	description, err := node.Source(signalFiles, "signals/describe/"+s.describe+".rq")
	if err = cmp.Or(selectionErr, err); err != nil {
		return listing{}, err
	}
	limit := budget/shortestLine + 1
	q, err := prepare(fmt.Sprintf("%s LIMIT %d", strings.Replace(description, "#selection", selection, 1), limit+1))
	if err != nil {
		return listing{}, err
	}
	options := node.RunOptions(query.Bindings{
		"open": rdf.String(from.open), "project": rdf.String(plain.Valid(from.here.Project)),
		"folder": rdf.String(plain.Valid(from.here.Folder(from.Tier))), "inWorkspace": rdf.Boolean(from.Name() == tiers.WorkspaceName),
	}, q.Parameters())
	options.MemoryLimit = signalMemory
	l, seen, rows := newListing(budget), map[rdf.Term]bool{}, 0
	for row, err := range q.Select(ctx, options, tx) {
		if err != nil {
			return listing{}, err
		}
		if rows++; l.room <= 0 || rows > limit {
			l.Total, err = countNodes(ctx, selection, options, tx)
			return l, err
		}
		template := s.template
		if row.Get("origin").Value() == "repository" {
			template = node.RepositoryLabel + template
		}
		if author, user := row.Get("author").Value(), from.LastAuthor(); author != "" && user != "" && !strings.EqualFold(author, user) {
			template += " (author {author})"
		}
		if subject := row.Get("node"); !seen[subject] { // an adopted node may have two values of a property
			seen[subject] = true
			l.add(parseTemplate(template), row)
		}
	}
	return l, nil
}

func countNodes(ctx context.Context, selection string, options query.RunOptions, tx *graph.Tx) (int, error) {
	q, err := prepare("SELECT (COUNT(DISTINCT ?node) AS ?total) WHERE {\n" + selection + "}")
	if err != nil {
		return 0, err
	}
	for row, err := range q.Select(ctx, options, tx) {
		if err != nil {
			return 0, err
		}
		return strconv.Atoi(row.Get("total").Value())
	}
	return 0, nil
}

// listOwn runs a query from the config.
func listOwn(ctx context.Context, s *signal, budget int, now time.Time, txs []*graph.Tx) (listing, error) {
	q, err := prepare(s.own.Query)
	if err != nil {
		return listing{}, fmt.Errorf("it needs a SELECT query: %w", err)
	}
	if q.Form() != query.Select {
		return listing{}, errors.New("it needs a SELECT query")
	}
	template := parseTemplate(s.template)
	if s.template == "" {
		template = parseTemplate("{" + strings.Join(q.Variables(), "} {") + "}")
	}
	for _, name := range template.names() {
		if !slices.Contains(q.Variables(), name) {
			return listing{}, fmt.Errorf("its template uses {%s}, which its query does not select", name)
		}
	}
	l := newListing(budget)
	options := query.RunOptions{UnionDefaultGraph: true, MemoryLimit: signalMemory, Now: now}
	for row, err := range q.Select(ctx, options, txs...) {
		if err != nil {
			return listing{}, err
		}
		l.add(template, row)
	}
	return l, nil
}

// mayVary reports whether a query could answer differently on the same graph.
// It errs towards yes.
func mayVary(text string) bool {
	text = strings.ToUpper(text)
	return slices.ContainsFunc([]string{"NOW", "RAND", "UUID", `\U`}, func(word string) bool { return strings.Contains(text, word) })
}
