package eval

import (
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/budget"
	"github.com/base/base/query/internal/dataset"
	"github.com/base/base/query/internal/plan"
	"github.com/base/base/query/internal/table"
)

// grouping is GROUP BY with its aggregates.
type grouping struct {
	*machine
	*plan.Group
	body, next step
	aggregates []aggregate

	groups     *table.Set
	key, saved []storage.ID
	current    int // the group of key, or -1
}

func (m *machine) group(o *plan.Group, next step) step {
	m.keep(o.Keys...)
	g := &grouping{
		machine: m, Group: o, next: next, groups: table.NewSet(m.budget, len(o.Keys)),
		key: make([]storage.ID, len(o.Keys)), saved: make([]storage.ID, len(o.Keys)),
	}
	for _, a := range o.Aggregates {
		g.aggregates = append(g.aggregates, m.aggregate(a, len(o.Keys) > 0))
	}
	g.body = m.pipeline(o.Body, g.add)
	return g.run
}

func (g *grouping) run() bool {
	g.groups.Reset()
	for _, a := range g.aggregates {
		a.reset()
	}
	if g.current = -1; len(g.Keys) == 0 {
		g.enter()
	}
	if count, ok := g.indexCount(); ok {
		for _, a := range g.aggregates {
			a.(*counter).counts[0] = int64(count)
		}
	} else {
		g.body()
	}
	gather(g.saved, g.row, g.Keys)
	more := g.budget.Alive()
	for n := 0; n < g.groups.Len() && more; n++ {
		scatter(g.row, g.Keys, g.groups.Row(n))
		for i, a := range g.aggregates {
			g.row[g.Aggregates[i].Slot] = a.result(n)
		}
		more = g.budget.Alive() && g.next()
	}
	scatter(g.row, g.Keys, g.saved)
	for _, a := range g.Aggregates {
		g.row[a.Slot] = 0
	}
	return more
}

// add puts the row in its group. Rows of one group often come together, and
// then cost no hashing.
func (g *grouping) add() bool {
	for i, slot := range g.Keys {
		if id := g.row[slot]; id != g.key[i] {
			g.key[i], g.current = id, -1
		}
	}
	if g.current < 0 {
		g.enter()
	}
	for _, a := range g.aggregates {
		a.add(g.current)
	}
	return g.budget.Alive()
}

// enter makes key's group the current one.
func (g *grouping) enter() {
	var added bool
	if g.current, added = g.groups.Add(g.key); added {
		for _, a := range g.aggregates {
			a.addGroup()
		}
	}
}

// indexCount answers COUNT of one quad pattern from the index, where every quad
// of a range is a solution.
func (g *grouping) indexCount() (count int, exact bool) {
	if len(g.Keys) > 0 || len(g.Body) != 1 || g.plan.AsWritten || g.counts != nil {
		return 0, false
	}
	scan, ok := g.Body[0].Operator.(*plan.Scan)
	if !ok || scan.Except != nil {
		return 0, false
	}
	var pattern storage.Key
	free := map[int]bool{-1: true} // COUNT(*) reads slot -1
	for position, place := range scan.Places {
		if pattern[position] = g.at(place); pattern[position] == 0 && place.IsSlot() {
			if free[place.Slot] {
				return 0, false
			}
			free[place.Slot] = true
		}
	}
	for _, a := range g.aggregates {
		if c, ok := a.(*counter); !ok || !free[c.slot] {
			return 0, false
		}
	}
	return g.data.ExactCount(pattern, scan.Places[dataset.Graph].IsSlot())
}

// aggregate computes one set function for all groups, which it numbers from 0.
type aggregate interface {
	reset()
	addGroup()
	add(group int) // takes in the row
	result(group int) storage.ID
}

func (m *machine) aggregate(a plan.Aggregate, grouped bool) aggregate {
	argument := m.argument(a)
	var inner aggregate
	switch {
	case a.Source.Function == algebra.Count && argument.compute == nil:
		inner = &counter{machine: m, slot: argument.slot}
	case a.Source.Function == algebra.Sample && argument.slot >= 0 && !m.plan.AsWritten:
		m.keep(argument.slot)
		inner = &sampler{machine: m, slot: argument.slot}
	default:
		inner = &accumulators{machine: m, source: a.Source, argument: argument}
	}
	if !a.Source.Distinct {
		return inner
	}
	slots := a.Star
	if argument.slot >= 0 {
		slots = []int{argument.slot}
	}
	m.keep(slots...)
	key := make([]storage.ID, len(slots)+2)
	if argument.compute == nil {
		key = key[:len(slots)+1]
	}
	d := &distinctly{aggregate: inner, machine: m, argument: argument, slots: slots, key: key, compared: key}
	if !grouped {
		d.compared = key[1:]
	}
	d.seen = table.NewSeen(m.budget, len(d.compared))
	return d
}

// counter is COUNT of a variable, or of rows when slot is negative.
type counter struct {
	*machine
	slot   int
	counts []int64
}

func (c *counter) reset()    { c.counts = c.counts[:0] }
func (c *counter) addGroup() { c.counts = budget.Append(c.budget, c.counts, 0) }

func (c *counter) add(group int) {
	if c.slot < 0 || c.row[c.slot] != 0 {
		c.counts[group]++
	}
}

func (c *counter) result(group int) storage.ID {
	id, _ := storage.IntegerID(c.counts[group]) // no run lasts for 2^58 rows
	return id
}

// sampler is SAMPLE of a variable.
type sampler struct {
	*machine
	slot int
	ids  []storage.ID
}

func (s *sampler) reset()                      { s.ids = s.ids[:0] }
func (s *sampler) addGroup()                   { s.ids = budget.Append(s.budget, s.ids, 0) }
func (s *sampler) result(group int) storage.ID { return s.ids[group] }

func (s *sampler) add(group int) {
	if s.ids[group] == 0 {
		s.ids[group] = s.row[s.slot]
	}
}
