// Package node holds what every kind of node shares: names, times, the due rule,
// reading both tiers, and running the SPARQL that a package embeds. What the
// tiers need too is in [ops].
//
// Declare a [Statements] over the package's .rq and .ru files, name nodes with
// [IRI], and read them back with [Statements.Nodes], across tiers with [List].
package node

import (
	"time"

	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/query"
)

// Row is one solution. Its readers give a zero value for a variable that is
// unbound or cannot be read.
type Row struct{ query.Solution }

// Text returns a variable's lexical form or IRI.
func (r Row) Text(variable string) string {
	return r.Get(variable).Value()
}

// Time returns a variable as [ops.ParseTime] reads it.
func (r Row) Time(variable string) time.Time {
	t, _ := ops.ParseTime(r.Text(variable))
	return t
}

// Int returns a variable as a whole number.
func (r Row) Int(variable string) int {
	return ops.WholeNumber(r.Text(variable))
}

// Node is what [Statements.Nodes] reads.
type Node = ops.Node

const usualProperties = 12
