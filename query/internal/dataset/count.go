package dataset

import (
	"slices"

	"github.com/base/base/internal/storage"
)

// The positions of a quad.
const (
	Subject = iota
	Predicate
	Object
	Graph
)

// Range returns an index whose first n columns are the bound ones among the
// subject, predicate and object of a pattern, in which 0 is unbound.
func Range(pattern storage.Key) (order storage.Order, n int) {
	s, p, o := pattern[Subject] != 0, pattern[Predicate] != 0, pattern[Object] != 0
	switch {
	case s && p && o:
		return storage.POSG, 3 // the checks of one pattern lie close together here
	case s && p:
		return storage.SPOG, 2
	case p && o:
		return storage.POSG, 2
	case s && o:
		return storage.OSPG, 2
	case s:
		return storage.SPOG, 1
	case p:
		return storage.POSG, 1
	case o:
		return storage.OSPG, 1
	}
	return storage.SPOG, 0
}

// Count returns how many quads of all graphs match a pattern's subject,
// predicate and object.
func (d *Dataset) Count(pattern storage.Key) int { return count(pattern, d.Tx.CountPrefix) }

// Estimate is [Dataset.Count] for choosing a plan: it may leave out the latest writes.
func (d *Dataset) Estimate(pattern storage.Key) int { return count(pattern, d.Tx.Estimate) }

func count(pattern storage.Key, in func(storage.Order, storage.Key, int) int) int {
	if slices.ContainsFunc(pattern[:Graph], IsTemporary) {
		return 0
	}
	order, n := Range(pattern)
	return in(order, order.Key(pattern), n)
}

// GraphSize estimates the number of quads in a graph, as [Dataset.Estimate] does.
func (d *Dataset) GraphSize(graph storage.ID) int {
	return d.Tx.Estimate(storage.GSPO, storage.Key{graph}, 1)
}

// ExactCount returns the number of a quad pattern's solutions, if the indexes
// have it. Its graph is a named one when bound or named is set, and otherwise
// the default graph.
func (d *Dataset) ExactCount(pattern storage.Key, named bool) (solutions int, exact bool) {
	size := func(graph storage.ID) int { return d.Tx.CountPrefix(storage.GSPO, storage.Key{graph}, 1) }
	graphs := d.Default
	switch graph := pattern[Graph]; {
	case graph != 0 && !d.IsNamed(graph):
		return 0, true
	case graph != 0:
		graphs = Graphs{IDs: []storage.ID{graph}}
	case named:
		return d.Count(pattern), d.Named.All && size(0) == 0
	}
	total := d.Tx.Len()
	switch {
	case total == 0:
		return 0, true
	case !graphs.All && len(graphs.IDs) == 1 && pattern == storage.Key{Graph: pattern[Graph]}:
		return size(graphs.IDs[0]), true
	}
	only := d.Tx.KeyAt(storage.GSPO, 0)[0]
	return d.Count(pattern), size(only) == total && graphs.Has(only)
}

// samples is how many quads [Dataset.FanOut] looks at.
const samples = 5

// FanOut estimates how many matches of a pattern share one term in an unbound
// position. It is the harmonic mean over evenly spaced matches, which undoes
// the pull that frequent terms have on a sample.
func (d *Dataset) FanOut(pattern storage.Key, position int) float64 {
	order, n := Range(pattern)
	first, count := d.Tx.Rank(order, order.Key(pattern), n)
	if count == 0 {
		return 1
	}
	var sum float64
	for i := range samples {
		quad := order.Quad(d.Tx.KeyAt(order, first+(2*i+1)*count/(2*samples)))
		pattern[position] = quad[position]
		sum += 1 / float64(max(1, d.Count(pattern)))
	}
	return samples / sum
}
