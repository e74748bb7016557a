package query

import (
	"errors"
	"fmt"
	"slices"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/query/internal/algebra"
)

// Dataset is the graphs that a request is to read, by their IRIs, as the SPARQL
// Protocol gives them. It takes the place of a query's FROM and FROM NAMED. An
// update that has USING or WITH is refused with one.
type Dataset struct {
	Default []string // merged into the default graph
	Named   []string
}

func (d *Dataset) parsed() (*algebra.Dataset, error) {
	var err error
	terms := func(iris []string) (names []rdf.Term) {
		for _, iri := range slices.Compact(slices.Sorted(slices.Values(iris))) {
			if names = append(names, rdf.IRI(iri)); !lex.ValidIRI(iri) {
				err = fmt.Errorf("the dataset names %q, which is not an absolute IRI", iri)
			}
		}
		return names
	}
	parsed := &algebra.Dataset{Default: terms(d.Default), Named: terms(d.Named)}
	return parsed, err
}

func (d *Dataset) applyToQuery(q *algebra.Query) (err error) {
	if d != nil {
		q.Dataset, err = d.parsed()
	}
	return err
}

func (d *Dataset) applyToUpdate(u *algebra.Update) error {
	if d == nil {
		return nil
	}
	using, err := d.parsed()
	for _, operation := range u.Operations {
		if modify, ok := operation.(*algebra.Modify); ok {
			if modify.Using != nil || !modify.With.IsZero() {
				return errors.New("the update has USING or WITH, so it cannot be given a dataset too")
			}
			modify.Using = using
		}
	}
	return err
}
