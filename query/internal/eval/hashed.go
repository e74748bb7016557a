package eval

import (
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/dataset"
	"github.com/base/base/query/internal/table"
)

// hashedRowSize bounds the bytes that a hashed scan takes for each match.
const hashedRowSize = 40

// hashed is a scan's matches in memory, for rows that have one slot bound.
type hashed struct {
	*machine
	next      step
	directory *table.Directory
	key       int // the slot that the directory is entered by
	// The other slots with their columns. The rows of a key are sorted by the first.
	slots   []int
	columns []*table.Column
}

// hash reads all matches of the scan's constants, and indexes them by a slot
// that the row has bound. It returns nil if they do not lend themselves to that.
func (s *scan) hash(count int) *hashed {
	constants := s.Constants()
	if _, n := dataset.Range(constants); n == 0 || !s.budget.Affords(count*hashedRowSize) {
		return nil
	}
	a := s.open(constants)
	key := -1
	for i, position := range a.positions {
		if position != dataset.Graph && s.row[a.slots[i]] != 0 {
			key = i
		}
	}
	if key < 0 {
		return nil
	}
	h := &hashed{machine: s.machine, next: s.next, key: a.slots[key]}
	if h.directory = table.NewDirectory(s.budget, a.readAll(count), key); h.directory == nil {
		return nil
	}
	for i, slot := range a.slots {
		if i != key {
			h.slots, h.columns = append(h.slots, slot), append(h.columns, &h.directory.Columns[i])
		}
	}
	return h
}

// readAll returns a column for each slot, with at most count matches.
func (a *access) readAll(count int) []table.Column {
	columns := make([]table.Column, len(a.slots))
	for i := range columns {
		columns[i] = table.NewColumn(a.data.Budget, count)
	}
	for n := a.read(); n > 0; n = a.read() {
		n = min(n, count-columns[0].Len()) // only a damaged index has more than it counts
		for i, position := range a.positions {
			columns[i].Append(a.data.Budget, a.batch[position][:n])
		}
	}
	return columns
}

func (h *hashed) join() bool {
	from, to := h.directory.Find(h.row[h.key])
	if from == to || !h.budget.Alive() {
		return h.budget.Alive()
	}
	if len(h.slots) == 0 {
		return h.next()
	}
	slot, column := h.slots[0], h.columns[0]
	had := h.row[slot]
	if had != 0 {
		from, to = column.Search(had, from, to)
	}
	more := true
	for n := from; n < to && more; n++ {
		if h.row[slot] = column.At(n); len(h.slots) == 1 {
			more = h.next()
		} else {
			more = h.joinGraph(h.columns[1].At(n))
		}
	}
	h.row[slot] = had
	return more
}

// joinGraph deals with the third variable of a pattern, which is its graph.
func (h *hashed) joinGraph(graph storage.ID) bool {
	slot := h.slots[1]
	had := h.row[slot]
	if had != 0 && had != graph {
		return true
	}
	h.row[slot] = graph
	more := h.next()
	h.row[slot] = had
	return more
}
