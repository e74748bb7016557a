// Package expr evaluates SPARQL expressions and aggregates.
//
// [Compile] turns an expression into a [Func], which computes a [Value] from a
// [Row]. [Order] is the order of ORDER BY, and [NewAccumulator] starts a set
// function. An error in the specification's sense is the zero Value; a fault
// that must end the query goes to [Scope.Fail].
package expr

import (
	"time"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/query/internal/algebra"
)

// Row is one solution. Its methods are ordered from cheapest to dearest.
type Row interface {
	// ID is 0 for an unbound slot. Two ids are equal just when their terms are.
	ID(slot int) uint64
	Kind(slot int) rdf.Kind
	Value(slot int) Value
	// Serial tells the solutions of a run apart, for BNODE with an argument.
	Serial() uint64
}

// Func is a compiled expression. It is for one run and one goroutine.
type Func func(Row) Value

// Scope is what expressions need from the run that they are part of. Use one
// Scope for a whole run. Slot, Parameter, ID and Exists are called only during
// [Compile].
type Scope struct {
	// Slot returns a variable's place in a Row, or a negative number if it is never bound.
	Slot func(name string) int
	// Parameter, if set, returns the term that a variable stands for, or the zero Term.
	Parameter func(name string) rdf.Term
	// ID returns the id by which a Row would hold a term.
	ID func(rdf.Term) uint64
	// Exists compiles the test whether the pattern matches, ignoring Negated.
	Exists func(*algebra.Exists) (func(Row) bool, error)
	// Base resolves the argument of IRI where the call has no base of its own.
	Base string
	Now  time.Time
	Custom
	// Fail receives, during evaluation, a fault that must end the run.
	Fail func(error)
	// Alive, if set, reports whether the run goes on. Once it does not, values mean nothing.
	Alive func() bool

	blankPrefix string
	blankCount  uint64
	textBuilt   int // bytes, by the evaluation under way
}

// Compile prepares e for evaluation. It fails if e calls an unknown function.
func Compile(e algebra.Expression, s *Scope) (Func, error) {
	c := compiler{Scope: s}
	f := c.compile(e)
	if !c.buildsText {
		return f, c.err
	}
	return func(row Row) Value {
		s.textBuilt = 0
		return f(row)
	}, c.err
}

// Deterministic reports whether e's value depends only on its variables' terms.
func Deterministic(e algebra.Expression) bool {
	deterministic := true
	algebra.WalkExpression(e, func(e algebra.Expression) {
		deterministic = deterministic && !volatile(e)
	})
	return deterministic
}

// Random reports whether e calls a function that makes a new value each time.
func Random(e algebra.Expression) (random bool) {
	algebra.WalkExpression(e, func(e algebra.Expression) {
		_, isCall := e.(*algebra.Call)
		random = random || isCall && volatile(e)
	})
	return random
}

// volatile reports whether e itself may give different values for equal operands.
func volatile(e algebra.Expression) bool {
	if call, ok := e.(*algebra.Call); ok {
		f := call.Function
		return f == algebra.FuncRand || f == algebra.FuncUUID || f == algebra.FuncStrUUID || f == algebra.FuncBNode
	}
	_, ok := e.(*algebra.Exists)
	return ok
}

type compiler struct {
	*Scope
	err error // the first fault
	// varying counts the variables and volatile calls met so far. An expression
	// that adds none is constant.
	varying    int
	buildsText bool
}

func (c *compiler) refuse(err error) Func {
	if c.err == nil {
		c.err = err
	}
	return always(Value{})
}

func always(v Value) Func { return func(Row) Value { return v } }

// once evaluates a constant expression when it is first needed, and not before,
// since a branch that is never taken must not fail the run.
func once(f Func) Func {
	var v Value
	return func(row Row) Value {
		if f != nil {
			v, f = f(row), nil
		}
		return v
	}
}

// constant returns the term of a constant or a parameter, or the zero Term.
func (c *compiler) constant(e algebra.Expression) rdf.Term {
	switch e := e.(type) {
	case algebra.Constant:
		return e.Term
	case algebra.Var:
		if c.Parameter != nil {
			return c.Parameter(string(e))
		}
	}
	return rdf.Term{}
}

// slot returns where rows hold e, if e is a variable that they can bind.
func (c *compiler) slot(e algebra.Expression) (int, bool) {
	name, ok := e.(algebra.Var)
	if !ok || !c.constant(e).IsZero() {
		return 0, false
	}
	c.varying++
	slot := c.Slot(string(name))
	return slot, slot >= 0
}

func (c *compiler) compile(e algebra.Expression) Func {
	if t := c.constant(e); !t.IsZero() {
		return always(FromTerm(t))
	}
	if slot, ok := c.slot(e); ok {
		return func(row Row) Value { return row.Value(slot) }
	}
	before := c.varying
	if volatile(e) {
		c.varying++
	}
	f := c.operator(e)
	if c.varying == before {
		return once(f)
	}
	return f
}

func (c *compiler) compileAll(list []algebra.Expression) []Func {
	funcs := make([]Func, len(list))
	for i, e := range list {
		funcs[i] = c.compile(e)
	}
	return funcs
}

func (c *compiler) operator(e algebra.Expression) Func {
	switch e := e.(type) {
	case *algebra.Or:
		return connective(c.compileAll(e.Operands), yes)
	case *algebra.And:
		return connective(c.compileAll(e.Operands), no)
	case *algebra.Unary:
		return unaryOperator(e.Operator, c.compile(e.Operand))
	case *algebra.Compare:
		return c.comparison(e)
	case *algebra.Arithmetic:
		return c.arithmetic(e)
	case *algebra.In:
		return c.in(e.Operand, e.List, e.Negated)
	case *algebra.Exists:
		matches, err := c.Exists(e)
		if err != nil {
			return c.refuse(err)
		}
		return func(row Row) Value { return fromBool(matches(row) != e.Negated) }
	case *algebra.Call:
		return c.metered(e.Function, c.call(e))
	case *algebra.Extension:
		return c.extension(e)
	}
	return always(Value{}) // a variable that is never bound
}

// connective is || when the decisive value is yes, and && when it is no.
func connective(operands []Func, decisive truth) Func {
	return func(row Row) Value {
		result := decisive.not()
		for _, operand := range operands {
			v := operand(row)
			if t := v.truth(); t == decisive {
				return t.value()
			} else if t == unknown {
				result = unknown
			}
		}
		return result.value()
	}
}
