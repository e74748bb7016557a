package eval

import (
	"slices"

	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/budget"
	"github.com/base/base/query/internal/expr"
	"github.com/base/base/query/internal/plan"
	"github.com/base/base/query/internal/table"
)

// leastOverflow is how many rows past the wanted ones a top-k sort gathers, at
// the least, before it cuts back.
const leastOverflow = 64

// sorter is ORDER BY. With a LIMIT it holds about twice the wanted rows: each
// time it fills up it keeps the better half, and from then on turns away any row
// that does not beat the last of those.
type sorter struct {
	*machine
	*plan.Sort
	body, next step

	rows, spare *table.Rows
	cutoff      []cell // the keys of the last wanted row, once known
	order       []int32
	ranker      ranker
	saved       []storage.ID
}

func (m *machine) sort(o *plan.Sort, next step) step {
	m.keep(o.Columns...)
	s := &sorter{
		machine: m, Sort: o, next: next, saved: make([]storage.ID, len(o.Columns)),
		rows: table.NewRows(m.budget, len(o.Columns)), spare: table.NewRows(m.budget, len(o.Columns)),
		ranker: ranker{machine: m, distinct: table.NewSet(m.budget, 1)},
	}
	s.body = m.pipeline(o.Body, s.add)
	return s.run
}

func (s *sorter) run() bool {
	s.rows.Reset()
	s.cutoff = s.cutoff[:0]
	s.body()
	s.arrange()
	gather(s.saved, s.row, s.Columns)
	more := s.budget.Alive()
	for i := 0; i < len(s.order) && more; i++ {
		scatter(s.row, s.Columns, s.rows.Row(int(s.order[i])))
		more = s.budget.Alive() && s.next()
	}
	scatter(s.row, s.Columns, s.saved)
	return more
}

func (s *sorter) add() bool {
	if len(s.cutoff) > 0 && !s.beatsCutoff() {
		return s.budget.Alive()
	}
	s.rows.AppendSlots(s.row, s.Columns)
	if s.Keep > 0 && int64(s.rows.Len()) >= 2*s.Keep+leastOverflow {
		s.cut()
	}
	return s.budget.Alive()
}

func (s *sorter) beatsCutoff() bool {
	for i, key := range s.Keys {
		id, bar := s.row[s.Columns[key.Column]], &s.cutoff[i]
		if id == bar.id {
			continue
		}
		if order := expr.Order(s.decode(id), bar.value); order != 0 {
			return (order > 0) == key.Descending
		}
	}
	return false
}

// cut keeps only the wanted rows.
func (s *sorter) cut() {
	if s.arrange(); !s.budget.Alive() {
		return
	}
	s.spare.Reset()
	for _, n := range s.order {
		s.spare.Append(s.rows.Row(int(n)))
	}
	s.rows, s.spare, s.cutoff = s.spare, s.rows, s.cutoff[:0]
	for _, key := range s.Keys {
		id := s.rows.At(s.rows.Len()-1, key.Column)
		s.cutoff = append(s.cutoff, cell{id, s.decode(id)})
	}
}

// arrange lists the wanted rows in order. Ties keep their order of arrival.
func (s *sorter) arrange() {
	s.order = budget.Zeroed(s.budget, s.order, s.rows.Len())
	for n := range s.order {
		s.order[n] = int32(n)
	}
	for i := len(s.Keys) - 1; i >= 0 && len(s.order) > 1 && s.budget.Alive(); i-- {
		s.order = s.ranker.sortBy(s.order, s.rows, s.Keys[i])
	}
	if s.Keep != algebra.NoLimit && int64(len(s.order)) > s.Keep {
		s.order = s.order[:s.Keep]
	}
}

// ranker sorts rows by one column. Only the column's distinct terms are decoded
// and compared; the rows then take their places by a counting sort.
type ranker struct {
	*machine
	distinct *table.Set
	terms    []int32 // for each row, the number of its term
	values   []expr.Value
	sorted   []int32 // the terms' numbers in order
	ranks    []int32 // for each term; equal values share one
	starts   []int32
	spare    []int32
}

// sortBy returns order, stably sorted by a key. It may keep order for reuse.
func (r *ranker) sortBy(order []int32, rows *table.Rows, key plan.SortKey) []int32 {
	r.distinct.Reset()
	r.terms = budget.Zeroed(r.budget, r.terms, len(order))
	for n := 0; n < len(order) && r.budget.Alive(); n++ {
		term, _ := r.distinct.AddID(rows.At(n, key.Column))
		r.terms[n] = int32(term)
	}
	if r.rank(key.Descending); !r.budget.Alive() {
		return order
	}
	r.starts = budget.Zeroed(r.budget, r.starts, len(r.ranks)+1)
	for _, term := range r.terms {
		r.starts[r.ranks[term]+1]++
	}
	for i := 1; i < len(r.starts); i++ {
		r.starts[i] += r.starts[i-1]
	}
	result := budget.Zeroed(r.budget, r.spare, len(order))
	for _, n := range order {
		start := &r.starts[r.ranks[r.terms[n]]]
		result[*start] = n
		*start++
	}
	r.spare = order
	return result
}

func (r *ranker) rank(descending bool) {
	count, held := r.distinct.Len(), 0
	r.values = budget.Zeroed(r.budget, r.values, count)
	r.sorted = budget.Zeroed(r.budget, r.sorted, count)
	r.ranks = budget.Zeroed(r.budget, r.ranks, count)
	for term := 0; term < count && r.budget.Alive(); term++ {
		r.values[term], r.sorted[term] = r.decode(r.distinct.At(term, 0)), int32(term)
		held += r.values[term].Size()
		r.budget.Charge(r.values[term].Size())
	}
	compare := func(a, b int32) int {
		if !r.budget.Alive() {
			return 0 // all equal, so the sort ends in one pass
		}
		return expr.Order(r.values[a], r.values[b])
	}
	slices.SortFunc(r.sorted, compare)
	if descending {
		slices.Reverse(r.sorted)
	}
	for i := 1; i < count; i++ {
		if r.ranks[r.sorted[i]] = r.ranks[r.sorted[i-1]]; compare(r.sorted[i-1], r.sorted[i]) != 0 {
			r.ranks[r.sorted[i]]++
		}
	}
	r.budget.Charge(-held)
}
