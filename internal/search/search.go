// Package search finds items by the words in them. Call [Run].
//
// Each tier has an inverted index in its cache folder, which a search first
// brings up to date with the store. The index only picks and orders the items:
// all that is shown of one comes from the store.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/tiers"
)

// Query says what to find. A filter that is zero admits all.
type Query struct {
	Text    string // words, a question or "quoted phrases"; any text will do
	Kinds   []Kind
	Project string
	Open    bool      // only what is not archived, resolved, completed or withdrawn
	Since   time.Time // only what has changed since
	Limit   int
	Now     time.Time
}

// Hit is an item that was found. A revision has the slug of its handoff.
type Hit struct {
	Slug      string    `json:"slug"`
	Kind      Kind      `json:"kind"`
	Status    string    `json:"status"`
	Tier      string    `json:"tier"`
	Project   string    `json:"project"`
	Title     string    `json:"title"`
	Snippet   string    `json:"snippet"`
	Marks     []Span    `json:"-"` // the matches in Snippet
	UpdatedAt time.Time `json:"updatedAt,omitzero"`
	Root      string    `json:"root"` // of its tier
	// RevisionOf is the kind of the item that a revision was replaced in.
	RevisionOf Kind `json:"revisionOf,omitempty"`
}

// Run returns the best items of the tiers, best first. With the error of one
// tier it still returns the hits of the others.
func Run(ctx context.Context, in []*tiers.Tier, q Query) ([]Hit, error) {
	s := &run{Query: q, words: vocabulary{}, hits: []Hit{}}
	s.question = parseQuestion(q.Text, s.words)
	if len(s.question.terms) > 0 {
		s.enter(ctx, in)
	}
	return s.hits, errors.Join(s.faults...)
}

// run is one search.
type run struct {
	Query
	question question
	words    vocabulary
	shelves  []*shelf
	hits     []Hit
	faults   []error
}

// A source is a tier as one search sees it.
type source struct {
	tier   *tiers.Tier
	tx     *storage.Tx
	admits func(record) bool
}

// enter opens each tier inside the last one's transaction, and finds the hits inside them all.
func (s *run) enter(ctx context.Context, in []*tiers.Tier) {
	if len(in) == 0 {
		s.find()
		return
	}
	entered := false
	err := in[0].View(ctx, func(view *graph.Tx) error {
		tx := (*storage.Tx)(view)
		if tx.Len() == 0 {
			return nil
		}
		x, err := openIndex(ctx, in[0], tx)
		defer x.dropFrom(0)
		if err != nil {
			return err
		}
		postings, err := x.postings(ctx, s.question.terms)
		if err != nil {
			return err
		}
		from := &source{in[0], tx, s.filter(tx)}
		for i, segment := range x.Segments {
			s.shelves = append(s.shelves, &shelf{segment, from, postings[i]})
		}
		entered = true
		s.enter(ctx, in[1:])
		return tx.Err()
	})
	if err != nil {
		s.faults = append(s.faults, fmt.Errorf("cannot search %s: %w", in[0].Root(), err))
	}
	if !entered {
		s.enter(ctx, in[1:])
	}
}

func (q Query) filter(tx *storage.Tx) func(record) bool {
	var members map[storage.ID]bool
	if q.Project != "" {
		members = inProject(tx, q.Project)
	}
	var kinds [256]bool
	for i, kind := range Kinds() {
		kinds[i] = len(q.Kinds) == 0 || slices.Contains(q.Kinds, kind)
	}
	since := q.Since.Unix()
	return func(r record) bool {
		return kinds[r.kind] && (r.open || !q.Open) && r.updated >= since && (members == nil || members[r.subject])
	}
}

func (s *run) find() {
	r := newRanking(s.question, s.shelves)
	best := r.best(s.Limit)
	if len(best) == 0 && r.isLoose && len(r.phrases) > 0 { // a question that misquotes still has an answer
		r.phrases = nil
		best = r.best(s.Limit)
	}
	for _, c := range best {
		from, subject := c.shelf.source, c.record().subject
		it := readWhole(from.tier, from.tx, subject)
		hit := Hit{
			Slug: it.slug(), Kind: it.kind, Status: it.statusAt(s.Now), Tier: from.tier.Name(), Project: projectOf(from.tx, subject, s.Project),
			Title: it.title(), UpdatedAt: it.updated().Truncate(time.Second), Root: from.tier.Root(),
		}
		for _, of := range it.Terms("revisionOf") {
			id, _ := from.tx.Lookup(of)
			hit.RevisionOf = cmp.Or(readItem(from.tx, id).kind, Handoff)
		}
		if hit.Snippet, hit.Marks = r.snippet(it.text(), s.words); hit.Snippet == "" {
			hit.Snippet, hit.Marks = r.snippet(it.label(), s.words)
		}
		s.hits = append(s.hits, hit)
	}
}
