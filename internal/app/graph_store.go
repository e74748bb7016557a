package app

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/query"
)

// ErrNoGraph says that a named graph is not there.
var ErrNoGraph = errors.New("there is no such graph")

// These take one graph of the store that writes go to. The zero term is its default graph.

// ReadGraph calls write with a graph's triples.
func (a *App) ReadGraph(ctx context.Context, name rdf.Term, write func(iter.Seq2[rdf.Quad, error]) error) error {
	read := func(tx *graph.Tx) error {
		if found, err := hasGraph(tx, name); !found {
			return cmp.Or(err, ErrNoGraph)
		}
		return write(tx.Match(graph.Pattern{Graph: name, DefaultGraph: true}))
	}
	if a.Store != "" {
		return a.withStore(func(s *graph.Store) error { return s.View(read) })
	}
	return a.reading()[0].View(ctx, read)
}

// WriteGraph adds a batch, all of it in that graph, and with replace removes what was there.
func (a *App) WriteGraph(ctx context.Context, name rdf.Term, batch *graph.Batch, replace bool) (created bool, err error) {
	if !name.IsZero() {
		if err := batch.AddGraph(name); err != nil {
			return false, err
		}
	}
	err = a.update(ctx, func(tx *graph.Tx) error {
		found, err := hasGraph(tx, name)
		if created = !found; err == nil && found && replace {
			err = dropGraph(ctx, tx, name)
		}
		if err != nil {
			return err
		}
		return tx.AddBatch(batch)
	})
	return created, err
}

// DropGraph removes a graph, or empties the default one.
func (a *App) DropGraph(ctx context.Context, name rdf.Term) error {
	return a.update(ctx, func(tx *graph.Tx) error {
		if found, err := hasGraph(tx, name); !found {
			return cmp.Or(err, ErrNoGraph)
		}
		return dropGraph(ctx, tx, name)
	})
}

func hasGraph(tx *graph.Tx, name rdf.Term) (bool, error) {
	if name.IsZero() {
		return true, nil
	}
	names, err := tx.Graphs()
	return slices.Contains(names, name), err
}

func dropGraph(ctx context.Context, tx *graph.Tx, name rdf.Term) error {
	if !name.IsZero() {
		return tx.DropGraph(name)
	}
	clear, err := query.PrepareUpdate("CLEAR DEFAULT", query.Options{})
	if err != nil {
		return err
	}
	return clear.Run(ctx, query.RunOptions{}, tx)
}
