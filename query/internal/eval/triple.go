package eval

import (
	"slices"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/expr"
	"github.com/base/base/query/internal/plan"
)

func (m *machine) compose(o *plan.Compose, next step) step {
	last := len(o.Parts) - 1
	return func() bool {
		if m.row[o.Slot] != 0 || slices.ContainsFunc(o.Parts, func(p plan.Place) bool { return m.at(p) == 0 }) {
			return next()
		}
		triple := m.data.Term(m.at(o.Parts[last]))
		for i := last - 2; i >= 0; i -= 2 {
			triple = rdf.Triple(m.data.Term(m.at(o.Parts[i])), m.data.Term(m.at(o.Parts[i+1])), triple)
		}
		more := m.budget.Alive()
		if triple.IsZero() {
			return more
		}
		for _, m.row[o.Slot] = range m.data.Tx.Spellings(triple) {
			more = more && next()
		}
		m.row[o.Slot] = 0
		return more
	}
}

func (m *machine) decompose(o *plan.Decompose, next step) step {
	m.makeCells()
	matchers := make([]func(rdf.Term) bool, len(o.Parts))
	var slots []int
	for i, place := range o.Parts {
		if matchers[i] = m.part(place); place.IsSlot() {
			slots = append(slots, place.Slot)
		}
	}
	parts, saved := make([]rdf.Term, len(o.Parts)), make([]storage.ID, len(slots))
	return func() bool {
		parts[0] = m.data.Term(m.row[o.Slot])
		for i := 0; i+1 < len(parts); i += 2 {
			parts[i], parts[i+1], parts[i+2] = parts[i].Triple()
		}
		if parts[len(parts)-1].IsZero() {
			return m.budget.Alive()
		}
		gather(saved, m.row, slots)
		matches := true
		// What is known goes first, since finding the id of a part costs most.
		for _, known := range [...]bool{true, false} {
			for i := 0; i < len(parts) && matches; i++ {
				if !known || m.at(o.Parts[i]) != 0 {
					matches = matchers[i](parts[i])
				}
			}
		}
		more := m.budget.Alive() && (!matches || next())
		scatter(m.row, slots, saved)
		return more
	}
}

// part compiles the matching of one part of a triple term, which binds a slot
// that is unbound.
func (m *machine) part(p plan.Place) func(rdf.Term) bool {
	if !p.IsSlot() {
		constant := m.data.Term(p.ID).Canonical() // a tag in a pattern matches in any case
		return func(t rdf.Term) bool { return t.Canonical() == constant }
	}
	matched, kept := m.matched(p.Slot), m.kept[p.Slot]
	return func(t rdf.Term) bool {
		switch id := &m.row[p.Slot]; {
		case *id != 0:
			return m.data.Term(*id) == t
		case matched || kept:
			*id = m.encode(expr.FromTerm(t), matched)
		default:
			*id = m.hold(p.Slot, expr.FromTerm(t))
		}
		return true
	}
}
