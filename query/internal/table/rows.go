package table

import (
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/budget"
)

// Rows is a list of tuples of one width, which may be 0.
type Rows struct {
	budget     *budget.Budget
	ids        []storage.ID
	width, len int
}

// NewRows returns an empty list.
func NewRows(b *budget.Budget, width int) *Rows { return &Rows{budget: b, width: width} }

// Len returns the number of rows.
func (r *Rows) Len() int { return r.len }

// Row returns row n, which the caller may change.
func (r *Rows) Row(n int) []storage.ID { return r.ids[n*r.width : (n+1)*r.width] }

// At returns one id of row n.
func (r *Rows) At(n, column int) storage.ID { return r.ids[n*r.width+column] }

// Reset empties the list and keeps its memory.
func (r *Rows) Reset() { r.ids, r.len = r.ids[:0], 0 }

// Reserve makes room for n more rows.
func (r *Rows) Reserve(n int) {
	if cap(r.ids)-len(r.ids) < n*r.width {
		r.ids = budget.Grow(r.budget, r.ids, n*r.width)
	}
}

// Append adds a copy of the tuple.
func (r *Rows) Append(tuple []storage.ID) {
	r.Reserve(1)
	r.ids = append(r.ids, tuple...)
	r.len++
}

// AppendSlots adds the ids that a solution has in the given slots.
func (r *Rows) AppendSlots(solution []storage.ID, slots []int) {
	r.Reserve(1)
	for _, slot := range slots {
		r.ids = append(r.ids, solution[slot])
	}
	r.len++
}

// Complete reports whether no row has 0 in a column.
func (r *Rows) Complete(column int) bool {
	for i := column; i < len(r.ids); i += r.width {
		if r.ids[i] == 0 {
			return false
		}
	}
	return true
}
