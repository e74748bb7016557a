package eval

import (
	"slices"

	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/plan"
	"github.com/base/base/query/internal/table"
)

// fewRows is the most rows that are searched without an index.
const fewRows = 4

// relation joins the row with a table, through a hash index on whichever of its
// columns the row has bound.
type relation struct {
	*machine
	slots []int
	rows  *table.Rows
	next  step
	saved []storage.ID

	lookups []*lookup
	current *lookup
}

// lookup is the way into a relation for one set of bound columns.
type lookup struct {
	bound          uint64 // a bit for each of the first 64 columns
	stale          bool
	columns, slots []int // the key: the bound columns that have no UNDEF
	index          table.Index
}

func newRelation(m *machine, slots []int, rows *table.Rows, next step) *relation {
	return &relation{machine: m, slots: slots, rows: rows, next: next, saved: make([]storage.ID, len(slots))}
}

// changed must be called after the rows have been replaced.
func (r *relation) changed() {
	for _, l := range r.lookups {
		l.stale = true
	}
}

func (r *relation) join() bool {
	var bound uint64
	for i, slot := range r.slots {
		if r.saved[i] = r.row[slot]; r.saved[i] != 0 {
			bound |= 1 << i
		}
	}
	more := true
	if l := r.lookup(bound); l != nil {
		for n := l.index.First(r.row, l.slots); n >= 0 && more; n = l.index.Next(n) {
			more = r.try(n)
		}
	} else {
		for n := 0; n < r.rows.Len() && more; n++ {
			more = r.try(n)
		}
	}
	scatter(r.row, r.slots, r.saved)
	return more
}

// try passes on row n of the table if it is compatible.
func (r *relation) try(n int) bool {
	for i, id := range r.rows.Row(n) {
		if had := r.saved[i]; had == 0 {
			r.row[r.slots[i]] = id
		} else if had != id && id != 0 {
			return r.budget.Alive()
		}
	}
	return r.budget.Alive() && r.next()
}

// lookup returns the index for a set of bound columns, or nil if none helps.
func (r *relation) lookup(bound uint64) *lookup {
	if bound == 0 || r.rows.Len() <= fewRows || r.plan.AsWritten {
		return nil
	}
	if r.current == nil || r.current.bound != bound {
		i := slices.IndexFunc(r.lookups, func(l *lookup) bool { return l.bound == bound })
		if i < 0 {
			i, r.lookups = len(r.lookups), append(r.lookups, &lookup{bound: bound, stale: true})
		}
		r.current = r.lookups[i]
	}
	if r.current.stale {
		r.build(r.current)
	}
	if len(r.current.columns) == 0 {
		return nil
	}
	return r.current
}

func (r *relation) build(l *lookup) {
	l.columns, l.slots, l.stale = l.columns[:0], l.slots[:0], false
	for column, slot := range r.slots {
		if l.bound>>column&1 != 0 && r.rows.Complete(column) {
			l.columns, l.slots = append(l.columns, column), append(l.slots, slot)
		}
	}
	if len(l.columns) > 0 {
		l.index.Build(r.rows, l.columns)
	}
}

func (m *machine) materialize(o *plan.Materialize, next step) step {
	m.keep(o.Columns...)
	rows := table.NewRows(m.budget, len(o.Columns))
	r := newRelation(m, o.Columns, rows, next)
	join, note := r.join, func() {}
	if o.Key != nil {
		k := newKeyed(r, o)
		join, note = k.join, k.note
	}
	body := m.pipeline(o.Body, func() bool {
		rows.AppendSlots(m.row, o.Columns)
		note()
		return m.budget.Alive()
	})
	filled := false
	substituted, saved := make([]storage.ID, len(o.Mentioned)), make([]storage.ID, len(o.Mentioned))
	return func() bool {
		for i, slot := range o.Mentioned {
			filled = filled && (o.Pure || substituted[i] == m.fixed[slot])
		}
		if !filled {
			filled = true
			gather(saved, m.row, o.Mentioned)
			if !o.Pure {
				gather(substituted, m.fixed, o.Mentioned)
			}
			scatter(m.row, o.Mentioned, substituted)
			rows.Reset()
			body()
			r.changed()
			scatter(m.row, o.Mentioned, saved)
		}
		return m.budget.Alive() && join()
	}
}
