package plan

import (
	"strconv"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/query/internal/algebra"
)

// scope maps names to slots. A subquery has its own, which shares only the
// projected variables and the parameters with its parent.
type scope struct {
	slots  map[algebra.Var]int
	parent *scope
}

func newScope(parent *scope) *scope { return &scope{slots: map[algebra.Var]int{}, parent: parent} }

func (p *planner) parameter(v algebra.Var) rdf.Term { return p.Parameters[string(v)] }

// newSlot adds a slot. Without a name it gets a hidden one.
func (p *planner) newSlot(name algebra.Var) int {
	slot := Slot{Name: name, Parameter: p.parameter(name)}
	switch {
	case name == "":
		slot = Slot{Name: algebra.Var(algebra.HiddenPrefix + "t" + strconv.Itoa(len(p.slots)))}
	case !slot.Parameter.IsZero():
		slot.Writers = 1
	}
	p.slots, p.domains = append(p.slots, slot), append(p.domains, 0)
	return len(p.slots) - 1
}

// written notes one more step that binds each slot.
func (p *planner) written(slots ...int) {
	for _, slot := range slots {
		if slot >= 0 {
			p.slots[slot].Writers++
		}
	}
}

func (l *lowerer) slot(v algebra.Var) int { return l.slotIn(l.scope, v) }

func (l *lowerer) slotIn(s *scope, v algebra.Var) int {
	slot, ok := s.slots[v]
	if ok {
		return slot
	}
	if s.parent != nil && !l.parameter(v).IsZero() {
		slot = l.slotIn(s.parent, v)
	} else {
		slot = l.newSlot(v)
	}
	s.slots[v] = slot
	return slot
}

func (l *lowerer) slotsOf(vars []algebra.Var) []int {
	slots := make([]int, len(vars))
	for i, v := range vars {
		slots[i] = l.slot(v)
	}
	return slots
}

// slotExpression returns the expression that reads a slot.
func (l *lowerer) slotExpression(slot int) *Expression {
	name := l.slots[slot].Name
	return &Expression{Source: name, scope: &scope{slots: map[algebra.Var]int{name: slot}}, reads: setOf(slot)}
}
