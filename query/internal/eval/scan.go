package eval

import (
	"math"
	"slices"

	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/dataset"
	"github.com/base/base/query/internal/plan"
	"github.com/base/base/query/internal/table"
)

const (
	// freeSeeks is how many seeks a scan makes before it weighs a hash table.
	freeSeeks = 24
	// rowsPerSeek is how many matches go into a hash table for the price of one
	// seek into a part of the index that has not been read yet.
	rowsPerSeek = 48
	// hashedRowSize bounds the bytes that a hash table takes for each match.
	hashedRowSize = 56
)

// scan joins the row with a quad pattern. It begins as an index nested-loop
// join. Once its seeks have cost as much as reading every match of the pattern's
// constants would, it does that and goes on as a hash join, so a wrong estimate
// costs at most a small factor.
type scan struct {
	*machine
	*plan.Scan
	next   step
	access *access   // the one in use
	others []*access // for the other sets of bound positions seen so far

	seeks, weighAt int
	hashed         *relation
}

// access is a reader with the slots that it binds.
type access struct {
	*reader
	bound            uint8 // a bit for each position, and byGraph
	positions, slots []int
}

// byGraph is the bit of [access.bound] for reading through a whole graph.
const byGraph = 1 << 4

func (m *machine) scan(o *plan.Scan, next step) step {
	s := &scan{machine: m, Scan: o, next: next, weighAt: freeSeeks}
	if m.plan.AsWritten {
		s.weighAt = math.MaxInt
	}
	return s.run
}

func (s *scan) run() bool {
	if s.hashed != nil {
		return s.hashed.join()
	}
	var pattern storage.Key
	for position, place := range &s.Places {
		if pattern[position] = s.at(place); dataset.IsTemporary(pattern[position]) {
			return true
		}
	}
	if graph := pattern[dataset.Graph]; graph != 0 && !s.data.Named.Has(graph) {
		return true
	}
	if s.seeks++; s.seeks >= s.weighAt && s.hash() {
		return s.hashed.join()
	}
	return s.emit(s.open(pattern))
}

// open returns an access that is ready to read a pattern's matches.
func (s *scan) open(pattern storage.Key) *access {
	var bound uint8
	for position, id := range pattern {
		if id != 0 {
			bound |= 1 << position
		}
	}
	if s.graphIsSmaller(pattern) {
		bound |= byGraph
	}
	if s.access == nil || s.access.bound != bound {
		s.choose(pattern, bound)
	}
	s.access.open(pattern)
	return s.access
}

// graphIsSmaller reports whether a pattern's one graph has fewer quads than the
// range of its predicate or object.
func (s *scan) graphIsSmaller(pattern storage.Key) bool {
	if pattern[dataset.Subject] != 0 || (pattern[dataset.Object] != 0 && s.Places[dataset.Object].IsSlot()) {
		return false
	}
	graph := pattern[dataset.Graph]
	if graph == 0 {
		graphs := s.data.Default
		if s.Places[dataset.Graph].IsSlot() || graphs.All || len(graphs.IDs) != 1 {
			return false
		}
		graph = graphs.IDs[0]
	}
	count := s.data.Count(pattern)
	return count > largestBatch && s.data.GraphSize(graph) < count
}

func (s *scan) choose(pattern storage.Key, bound uint8) {
	if s.access != nil && !slices.Contains(s.others, s.access) {
		s.others = append(s.others, s.access)
	}
	if i := slices.IndexFunc(s.others, func(a *access) bool { return a.bound == bound }); i >= 0 {
		s.access = s.others[i]
		return
	}
	a := &access{reader: newReader(s.data, s.Scan, pattern, bound&byGraph != 0), bound: bound}
	for position, place := range s.Places {
		if place.IsSlot() && pattern[position] == 0 && !slices.Contains(a.slots, place.Slot) {
			a.positions, a.slots = append(a.positions, position), append(a.slots, place.Slot)
		}
	}
	s.access = a
}

// emit passes on each match of an open access.
func (s *scan) emit(a *access) bool {
	if len(a.slots) == 0 {
		return s.budget.Alive() && (!a.any() || s.next())
	}
	more := true
	for more {
		n := a.read()
		if n == 0 {
			break
		}
		more = s.emitBatch(a, n)
	}
	for _, slot := range a.slots {
		s.row[slot] = 0
	}
	return more && s.budget.Alive()
}

func (s *scan) emitBatch(a *access, n int) bool {
	row := s.row
	for i := range n {
		for j, slot := range a.slots {
			row[slot] = a.batch[a.positions[j]][i]
		}
		if !s.next() {
			return false
		}
	}
	return true
}

// hash reads all matches of the pattern's constants into a table, if the seeks
// so far have paid for that.
func (s *scan) hash() bool {
	constants := s.Constants()
	count := s.data.Count(constants)
	if s.weighAt = count / rowsPerSeek; s.seeks < s.weighAt {
		return false
	}
	if !s.budget.Affords(count * hashedRowSize) {
		s.weighAt = math.MaxInt
		return false
	}
	a := s.open(constants)
	rows := table.NewRows(s.budget, len(a.slots))
	rows.Reserve(count)
	if len(a.slots) == 0 && a.any() {
		rows.Append(nil)
	}
	for len(a.slots) > 0 {
		n := a.read()
		if n == 0 {
			break
		}
		ids := rows.Extend(n)
		for j, position := range a.positions {
			for i, id := range a.batch[position][:n] {
				ids[i*len(a.slots)+j] = id
			}
		}
	}
	s.hashed = newRelation(s.machine, a.slots, rows, s.next)
	return true
}

func (m *machine) graphs(o *plan.Graphs, next step) step {
	return func() bool {
		if graph := m.row[o.Slot]; graph != 0 {
			return !m.data.IsNamed(graph) || next()
		}
		defer func() { m.row[o.Slot] = 0 }()
		for _, m.row[o.Slot] = range m.data.NamedGraphs() {
			if !m.budget.Alive() || !next() {
				return false
			}
		}
		return true
	}
}
