package eval

import (
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/plan"
	"github.com/base/base/query/internal/table"
)

// A batch ends at so many distinct keys for one request, or so many rows.
const batchKeys, batchRows = 200, 20_000

// batch gathers rows, has some services ask about them together, and passes them on.
type batch struct {
	*machine
	next      step
	services  []*service
	keys      []*table.Set // for each service
	endpoints *table.Set
	rows      *table.Rows
	scratch   []storage.ID
}

func (m *machine) batch(o *plan.Batch, next step) step {
	m.keep(o.Slots...)
	b := &batch{machine: m, next: next, rows: table.NewRows(m.budget, len(m.row)), scratch: make([]storage.ID, len(m.row))}
	b.endpoints = table.NewSet(m.budget, len(o.Services))
	for _, s := range o.Services {
		b.services, b.keys = append(b.services, m.service(s)), append(b.keys, table.NewSet(m.budget, len(s.Keys)))
	}
	input := m.pipeline(o.Input, b.add)
	return func() bool { return input() && b.flush() }
}

func (b *batch) add() bool {
	b.rows.Append(b.row)
	full := b.rows.Len() == batchRows
	for i, s := range b.services {
		key := b.scratch[:len(s.keySlots)]
		gather(key, b.row, s.keySlots)
		b.keys[i].Add(key)
		full = full || b.keys[i].Len() == batchKeys
	}
	return b.budget.Alive() && (!full || b.flush())
}

// flush may be called while the input is at a row, which it puts back.
func (b *batch) flush() bool {
	groups := b.take()
	copy(b.scratch, b.row)
	defer copy(b.row, b.scratch)
	for _, rows := range groups {
		for _, s := range b.services {
			s.prepare(rows)
		}
		for _, row := range rows {
			if copy(b.row, row); !b.budget.Alive() || !b.next() {
				return false
			}
		}
	}
	return b.budget.Alive()
}

// take empties the batch, and returns its rows in groups that have the same
// endpoints. They are valid until the next is added.
func (b *batch) take() (groups [][][]storage.ID) {
	b.endpoints.Reset()
	endpoints := make([]storage.ID, len(b.services))
	for n := range b.rows.Len() {
		for i, s := range b.services {
			endpoints[i] = s.endpointOf(b.rows.Row(n))
		}
		group, added := b.endpoints.Add(endpoints)
		if added {
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], b.rows.Row(n))
	}
	b.rows.Reset()
	for _, keys := range b.keys {
		keys.Reset()
	}
	return groups
}
