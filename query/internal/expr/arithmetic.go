package expr

import (
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/xsd"
)

func unaryOperator(operator algebra.Operator, operand Func) Func {
	switch operator {
	case algebra.Not:
		return func(row Row) Value {
			v := operand(row)
			return v.truth().not().value()
		}
	case algebra.Subtract:
		return unary(operand, negate)
	default:
		return numeric(operand, func(n xsd.Number) xsd.Number { return n })
	}
}

func negate(v Value) Value {
	switch v.class {
	case classNumber:
		return fromNumber(v.number().Negate())
	case classDuration:
		return fromDuration(v.duration().Negate(), true)
	default:
		return Value{}
	}
}

// numeric applies f to a number.
func numeric(operand Func, f func(xsd.Number) xsd.Number) Func {
	return func(row Row) Value {
		v := operand(row)
		if v.class != classNumber {
			return Value{}
		}
		return fromNumber(f(v.number()))
	}
}

func (c *compiler) arithmetic(e *algebra.Arithmetic) Func {
	first, scope := c.compile(e.First), c.Scope
	operands := make([]Func, len(e.Steps))
	for i, step := range e.Steps {
		operands[i] = c.compile(step.Operand)
	}
	return func(row Row) Value {
		a := first(row)
		for i, operand := range operands {
			if a.class == classNone {
				break
			}
			b := operand(row)
			a = scope.calculate(e.Steps[i].Operator, &a, &b)
		}
		return a
	}
}

func (s *Scope) calculate(operator algebra.Operator, a, b *Value) Value {
	if a.class != classNumber || b.class != classNumber {
		return calculateTime(operator, a, b)
	}
	n, m := a.number(), b.number()
	switch operator {
	case algebra.Add:
		return s.bounded(n.Add(m))
	case algebra.Subtract:
		return s.bounded(n.Subtract(m))
	case algebra.Multiply:
		return s.bounded(n.Multiply(m))
	default:
		if quotient, ok := n.Divide(m); ok {
			return s.bounded(quotient)
		}
		return Value{}
	}
}

// calculateTime extends + and - to moments and durations, as XPath defines them.
func calculateTime(operator algebra.Operator, a, b *Value) Value {
	switch {
	case operator == algebra.Subtract && a.class == classMoment && b.class == classMoment:
		return fromDuration(a.moment().Subtract(b.moment()))
	case operator == algebra.Add && a.class == classDuration && b.class == classMoment:
		a, b = b, a
	}
	if b.class != classDuration || operator != algebra.Add && operator != algebra.Subtract {
		return Value{}
	}
	d := b.duration()
	if operator == algebra.Subtract {
		d = d.Negate()
	}
	switch a.class {
	case classMoment:
		return fromMoment(a.moment().Add(d))
	case classDuration:
		return fromDuration(a.duration().Add(d))
	default:
		return Value{}
	}
}
