package eval

import (
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/plan"
	"github.com/base/base/query/internal/table"
)

func (m *machine) union(o *plan.Union, next step) step {
	branches := make([]step, len(o.Branches))
	for i, branch := range o.Branches {
		branches[i] = m.pipeline(branch, next)
	}
	return func() bool {
		for _, branch := range branches {
			if !m.budget.Alive() || !branch() {
				return false
			}
		}
		return true
	}
}

func (m *machine) optional(o *plan.Optional, next step) step {
	matched := false
	body := m.pipeline(o.Body, func() bool {
		matched = true
		return next()
	})
	return func() bool {
		matched = false
		return body() && (matched || next())
	}
}

// lateral substitutes the row's terms in its body, and not in the steps after it.
func (m *machine) lateral(o *plan.Lateral, next step) step {
	outer, inner := make([]storage.ID, len(o.Substituted)), make([]storage.ID, len(o.Substituted))
	body := m.pipeline(o.Body, func() bool {
		scatter(m.fixed, o.Substituted, outer)
		defer scatter(m.fixed, o.Substituted, inner)
		return next()
	})
	return func() bool {
		gather(outer, m.fixed, o.Substituted)
		gather(inner, m.row, o.Substituted)
		scatter(m.fixed, o.Substituted, inner)
		defer scatter(m.fixed, o.Substituted, outer)
		return body()
	}
}

// conceal saves what the row has in some slots, and unbinds them.
func (m *machine) conceal(slots []int, saved []storage.ID) {
	for i, slot := range slots {
		saved[i], m.row[slot] = m.row[slot], m.fixed[slot]
	}
}

// agrees reports whether the row is compatible with ids saved from some slots.
func (m *machine) agrees(slots []int, saved []storage.ID) bool {
	for i, slot := range slots {
		if id := m.row[slot]; id != saved[i] && id != 0 && saved[i] != 0 {
			return false
		}
	}
	return true
}

func (m *machine) hide(o *plan.Hide, next step) step {
	outer, inner := make([]storage.ID, len(o.Slots)), make([]storage.ID, len(o.Slots))
	body := m.pipeline(o.Body, func() bool {
		if !m.agrees(o.Slots, outer) {
			return true
		}
		for i, slot := range o.Slots {
			if inner[i] = m.row[slot]; inner[i] == 0 {
				m.row[slot] = outer[i]
			}
		}
		more := next()
		scatter(m.row, o.Slots, inner)
		return more
	})
	return func() bool {
		m.conceal(o.Slots, outer)
		more := body()
		scatter(m.row, o.Slots, outer)
		return more
	}
}

// minus takes a substituted variable for a constant, which the sides cannot share,
// unless it is LATERAL that substitutes it.
func (m *machine) minus(o *plan.Minus, next step) step {
	left := make([]storage.ID, len(o.Uncertain))
	var shares, removed bool
	body := m.pipeline(o.Body, func() bool {
		removed = shares
		for i, slot := range o.Uncertain {
			removed = removed || (left[i] != 0 && m.row[slot] != 0 && m.fixed[slot] == 0)
		}
		removed = removed && m.agrees(o.Uncertain, left)
		return !removed
	})
	anyBound := func(slots []int) bool {
		for _, slot := range slots {
			if m.row[slot] != m.fixed[slot] {
				return true
			}
		}
		return false
	}
	return func() bool {
		shares, removed = anyBound(o.Certain), false
		for _, slot := range o.Injected {
			shares = shares || m.fixed[slot] != 0
		}
		if shares || anyBound(o.Uncertain) {
			m.conceal(o.Uncertain, left)
			body()
			scatter(m.row, o.Uncertain, left)
		}
		return m.budget.Alive() && (removed || next())
	}
}

func (m *machine) distinct(o *plan.Distinct, next step) step {
	m.keep(o.Slots...)
	seen, key := table.NewSeen(m.budget, len(o.Slots)), make([]storage.ID, len(o.Slots))
	body := m.pipeline(o.Body, func() bool {
		gather(key, m.row, o.Slots)
		return m.budget.Alive() && (!seen.Add(key) || next())
	})
	return func() bool {
		seen.Reset()
		return body()
	}
}

func (m *machine) slice(o *plan.Slice, next step) step {
	var skipped, passed int64
	var more bool
	body := m.pipeline(o.Body, func() bool {
		if skipped < o.Offset {
			skipped++
			return true
		}
		passed++
		more = next()
		return more && (o.Limit == algebra.NoLimit || passed < o.Limit)
	})
	return func() bool {
		skipped, passed, more = 0, 0, true
		if o.Limit != 0 {
			body()
		}
		return more && m.budget.Alive()
	}
}
