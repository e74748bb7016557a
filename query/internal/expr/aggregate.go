package expr

import (
	"fmt"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/xsd"
)

// Accumulator computes a set function over one group.
type Accumulator interface {
	// Add takes the argument's value for one solution, even if that is an error.
	Add(Value)
	Result() Value
	// Size returns about how many bytes the accumulator holds.
	Size() int
}

// NewAccumulator starts an aggregate on an empty group. DISTINCT is left to the
// caller. An unknown aggregate fails the run.
func NewAccumulator(a algebra.Aggregate, s *Scope) Accumulator {
	switch a.Function {
	case algebra.Count:
		return new(count)
	case algebra.Sum, algebra.Avg:
		return &sum{scope: s, average: a.Function == algebra.Avg}
	case algebra.Min:
		return &extreme{direction: -1}
	case algebra.Max:
		return &extreme{direction: 1}
	case algebra.GroupConcat:
		return &groupConcat{scope: s, separator: a.Separator}
	case algebra.Sample:
	default:
		if start := s.Aggregates[a.IRI]; start != nil {
			return &customAggregate{scope: s, iri: a.IRI, aggregator: start()}
		}
		s.Fail(fmt.Errorf("unknown aggregate %s: the program does not define it", rdf.IRI(a.IRI)))
	}
	return new(sample)
}

type count int64

func (c *count) Add(v Value) {
	if v.Valid() {
		*c++
	}
}

func (c *count) Result() Value { return FromInt(int64(*c)) }
func (c *count) Size() int     { return 8 }

// sum is SUM and AVG. Anything but a number makes the result an error.
type sum struct {
	scope           *Scope
	total           xsd.Number
	count           int64
	average, failed bool
}

func (s *sum) Add(v Value) {
	if s.failed = s.failed || v.class != classNumber; !s.failed {
		s.total = s.total.Add(v.number())
		s.count++
	}
}

func (s *sum) Result() Value {
	if s.failed {
		return Value{}
	}
	if s.average {
		if mean, ok := s.total.Divide(xsd.Int(s.count)); ok {
			return s.scope.bounded(mean)
		}
	}
	return s.scope.bounded(s.total)
}

func (s *sum) Size() int { return valueSize + bigSize(s.total.Big) }

// extreme is MIN and MAX: the first or the last value in the order of ORDER BY,
// in which an error comes first.
type extreme struct {
	best      Value
	direction int
	started   bool
}

func (e *extreme) Add(v Value) {
	if !e.started || Order(v, e.best) == e.direction {
		e.best, e.started = v, true
	}
}

func (e *extreme) Result() Value { return e.best }
func (e *extreme) Size() int     { return 16 + e.best.Size() }

type sample struct{ value Value }

func (s *sample) Add(v Value) {
	if !s.value.Valid() {
		s.value = v
	}
}

func (s *sample) Result() Value { return s.value }
func (s *sample) Size() int     { return s.value.Size() }

// groupConcat joins the STR of each value.
type groupConcat struct {
	scope           *Scope
	separator       string
	text            strings.Builder
	started, failed bool
}

func (g *groupConcat) Add(v Value) {
	if g.failed {
		return
	}
	separator := ""
	if g.started {
		separator = g.separator
	}
	v = str(v)
	if !v.Valid() || !g.scope.fits(g.text.Len()+len(separator)+len(v.text())) {
		g.failed = true
		g.text.Reset()
		return
	}
	g.started = true
	g.text.WriteString(separator)
	g.text.WriteString(v.text())
}

func (g *groupConcat) Result() Value {
	if g.failed {
		return Value{}
	}
	return fromString(g.text.String())
}

func (g *groupConcat) Size() int { return 64 + g.text.Cap() }
