package eval

import (
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/expr"
	"github.com/base/base/query/internal/plan"
)

func (m *machine) filter(o *plan.Filter, next step) step {
	test := m.test(o.Condition)
	return func() bool {
		if test() {
			return next()
		}
		return m.budget.Alive()
	}
}

func (m *machine) test(e *plan.Expression) func() bool {
	if exists, ok := e.Source.(*algebra.Exists); ok {
		matches := m.exists(e.Exists[0])
		return func() bool { return matches(m) != exists.Negated && m.budget.Alive() }
	}
	f := m.compile(e)
	test := func() bool {
		m.serial++
		return f(m).True()
	}
	if slots := e.Reads(); len(slots) == 1 && !m.plan.AsWritten && expr.Deterministic(e.Source) {
		return (&verdicts{machine: m, slot: slots[0], decide: test}).test
	}
	return test
}

const (
	// verdictBits sizes the cache of a condition's verdicts.
	verdictBits = 12
	// uncachedVerdicts is how many verdicts are reached before a cache is made.
	uncachedVerdicts = 256
)

// verdicts runs a condition on one variable about once for each distinct id.
type verdicts struct {
	*machine
	slot    int
	decide  func() bool
	decided int
	last    verdict
	cache   *[1 << verdictBits]verdict
}

type verdict struct {
	id    storage.ID
	holds bool
}

func (v *verdicts) test() bool {
	id := v.row[v.slot]
	if id == 0 || id == inCell {
		return v.decide()
	}
	entry := &v.last
	if v.cache != nil {
		entry = &v.cache[uint64(id)*0x9E3779B97F4A7C15>>(64-verdictBits)]
	}
	if entry.id != id {
		*entry = verdict{id, v.decide()}
		if v.decided++; v.decided == uncachedVerdicts && v.budget.Affords(16<<verdictBits) {
			v.budget.Charge(16 << verdictBits)
			v.cache = new([1 << verdictBits]verdict)
		}
	}
	return entry.holds
}
