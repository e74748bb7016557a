package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync/atomic"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/query"
)

// subject is a store under test.
type subject struct {
	*graph.Store
	runs  atomic.Int64 // makes each run differ from the one before
	quads []rdf.Quad   // those of the predicate that the job "select" named
}

// job returns one run of the work that a request names.
func (s *subject) job(ctx context.Context, r request, answer *reply) (func() error, error) {
	job, known := map[string]func() error{
		"query": func() error { return s.query(ctx, r.Text, func(...rdf.Term) {}) },
		"answer": func() error {
			return s.query(ctx, r.Text, func(terms ...rdf.Term) {
				row := make([]string, len(terms))
				for i, term := range terms {
					row[i] = term.Value()
				}
				answer.Rows = append(answer.Rows, row)
			})
		},
		"select": func() error {
			return s.match(graph.Pattern{Predicate: rdf.IRI(r.Text)}, func(q rdf.Quad) { s.quads = append(s.quads, q) })
		},
		"lookup": func() error {
			quad := s.quads[int(s.runs.Add(1))*7919%len(s.quads)]
			return s.match(graph.Pattern{Subject: quad.Subject, Predicate: quad.Predicate}, func(rdf.Quad) {})
		},
		"update": func() error { return s.update(ctx, r.Text) },
		"commit": func() error {
			return s.update(ctx, fmt.Sprintf(`INSERT DATA { <urn:n%d> <urn:p> "v%[1]d" }`, s.runs.Add(1)))
		},
		"alternate": func() error { return s.Update(ctx, s.alternate) },
	}[r.Job]
	if !known {
		return nil, fmt.Errorf("there is no job %q", r.Job)
	}
	return job, nil
}

func each[T any](all iter.Seq2[T, error], visit func(T)) error {
	for item, err := range all {
		if err != nil {
			return err
		}
		visit(item)
	}
	return nil
}

func (s *subject) match(p graph.Pattern, visit func(rdf.Quad)) error {
	return s.View(func(tx *graph.Tx) error { return each(tx.Match(p), visit) })
}

// query parses a query anew and gives it a transaction of its own.
func (s *subject) query(ctx context.Context, text string, visit func(...rdf.Term)) error {
	q, err := query.Prepare(text, query.Options{})
	if err != nil {
		return err
	}
	return s.View(func(tx *graph.Tx) error {
		if q.Form() == query.Select {
			return each(q.Select(ctx, query.RunOptions{}, tx), func(s query.Solution) { visit(s.Terms()...) })
		}
		var row [3]rdf.Term
		return each(q.Triples(ctx, query.RunOptions{}, tx), func(t rdf.Quad) {
			row = [3]rdf.Term{t.Subject, t.Predicate, t.Object}
			visit(row[:]...)
		})
	})
}

func (s *subject) update(ctx context.Context, text string) error {
	u, err := query.PrepareUpdate(text, query.Options{})
	if err != nil {
		return err
	}
	return s.Update(ctx, func(tx *graph.Tx) error { return u.Run(ctx, query.RunOptions{}, tx) })
}

// alternate gives each selected quad a new object.
func (s *subject) alternate(tx *graph.Tx) error {
	for i, old := range s.quads {
		s.quads[i].Object = rdf.Integer(s.runs.Add(1))
		if err := errors.Join(tx.Remove(old), tx.Add(s.quads[i])); err != nil {
			return err
		}
	}
	return nil
}
