package eval

import (
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/budget"
	"github.com/base/base/query/internal/expr"
	"github.com/base/base/query/internal/plan"
	"github.com/base/base/query/internal/table"
)

// argument is what an aggregate is applied to: a slot, an expression, or with
// neither the whole row.
type argument struct {
	slot    int
	compute expr.Func
	// ready holds the expression's value for the row, once DISTINCT has needed it.
	ready    expr.Value
	computed bool
}

func (m *machine) argument(a plan.Aggregate) *argument {
	if a.Argument == nil {
		return &argument{slot: -1}
	}
	if slot := a.Argument.Variable(); slot >= 0 {
		m.makeCells()
		return &argument{slot: slot}
	}
	return &argument{slot: -1, compute: m.compile(a.Argument)}
}

// value is for an argument that is not a slot.
func (a *argument) value(m *machine) expr.Value {
	switch {
	case a.computed:
		return a.ready
	case a.compute != nil:
		m.serial++
		return a.compute(m)
	}
	return expr.Value{}
}

// accumulators is any set function, on decoded values.
type accumulators struct {
	*machine
	source   algebra.Aggregate
	argument *argument
	groups   []expr.Accumulator
	held     int // bytes charged for the groups
}

func (a *accumulators) charge(bytes int) {
	if bytes != 0 {
		a.held += bytes
		a.budget.Charge(bytes)
	}
}

func (a *accumulators) reset() {
	a.charge(-a.held)
	clear(a.groups)
	a.groups = a.groups[:0]
}

func (a *accumulators) addGroup() {
	accumulator := expr.NewAccumulator(a.source, &a.scope)
	a.groups = budget.Append(a.budget, a.groups, accumulator)
	a.charge(accumulator.Size())
}

func (a *accumulators) add(group int) {
	accumulator := a.groups[group]
	before := accumulator.Size()
	if slot := a.argument.slot; slot >= 0 {
		accumulator.Add(a.Value(slot))
	} else {
		accumulator.Add(a.argument.value(a.machine))
	}
	a.charge(accumulator.Size() - before)
}

func (a *accumulators) result(group int) storage.ID {
	return a.encode(a.groups[group].Result(), false)
}

// distinctly gives an aggregate each distinct argument once for each group.
type distinctly struct {
	aggregate
	machine  *machine
	argument *argument
	slots    []int
	key      []storage.ID // the group, the slots, and any computed value
	compared []storage.ID // key, without the group if there is only one
	seen     table.Seen
}

func (d *distinctly) reset() {
	d.seen.Reset()
	d.aggregate.reset()
}

func (d *distinctly) add(group int) {
	d.key[0] = storage.ID(group)
	gather(d.key[1:], d.machine.row, d.slots)
	if d.argument.compute != nil {
		d.argument.ready, d.argument.computed = d.argument.value(d.machine), true
		d.key[len(d.key)-1] = d.machine.encode(d.argument.ready, false)
	}
	if d.seen.Add(d.compared) {
		d.aggregate.add(group)
	}
	d.argument.computed = false
}
