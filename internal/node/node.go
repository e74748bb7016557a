// Package node holds what every kind of node shares: names, times, the due rule,
// reading both tiers, and running the SPARQL that a package embeds. What the
// tiers need too is in [ops].
//
// Declare a [Statements] over the package's .rq and .ru files, name nodes with
// [IRI], and read them back with [Statements.Nodes], across tiers with [List].
package node

import (
	"slices"
	"strconv"
	"time"

	"github.com/base/base/graph/rdf"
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
	return wholeNumber(r.Text(variable))
}

// Node is a subject with its ops: properties, which its readers take by local
// name. Any property may be missing or have several values.
type Node struct {
	IRI rdf.Term

	properties []property
}

type property struct {
	name  string
	value rdf.Term
}

const usualProperties = 12

// Terms returns a property's values.
func (n *Node) Terms(name string) []rdf.Term {
	var terms []rdf.Term
	for _, p := range n.properties {
		if p.name == name {
			terms = append(terms, p.value)
		}
	}
	return terms
}

// Texts returns a property's distinct values as text, sorted.
func (n *Node) Texts(name string) []string {
	var texts []string
	for _, term := range n.Terms(name) {
		texts = append(texts, term.Value())
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// Text returns a property's value. Of several it returns the least that is not
// empty, so that the answer does not depend on the order of rows.
func (n *Node) Text(name string) string {
	least := ""
	for _, p := range n.properties {
		if text := p.value.Value(); p.name == name && text != "" && (least == "" || text < least) {
			least = text
		}
	}
	return least
}

// Has reports whether text is among a property's values.
func (n *Node) Has(name, text string) bool {
	return slices.ContainsFunc(n.properties, func(p property) bool {
		return p.name == name && p.value.Value() == text
	})
}

// Int returns [Node.Text] as a whole number, or 0.
func (n *Node) Int(name string) int {
	return wholeNumber(n.Text(name))
}

// Earliest returns the first of a property's readable times, or the zero time.
func (n *Node) Earliest(name string) time.Time {
	return n.pickTime(name, time.Time.Before)
}

// Latest returns the last of a property's readable times, or the zero time.
func (n *Node) Latest(name string) time.Time {
	return n.pickTime(name, time.Time.After)
}

func (n *Node) pickTime(name string, better func(a, b time.Time) bool) time.Time {
	var best time.Time
	for _, p := range n.properties {
		if p.name != name {
			continue
		}
		if t, ok := ops.ParseTime(p.value.Value()); ok && (best.IsZero() || better(t, best)) {
			best = t
		}
	}
	return best
}

func wholeNumber(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0
	}
	return n
}
