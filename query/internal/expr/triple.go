package expr

import (
	"fmt"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/query/internal/algebra"
)

func tripleFunction(s *Scope, e *algebra.Call, args []Func) Func {
	switch e.Function {
	case algebra.FuncTriple:
		return func(row Row) Value {
			return FromTerm(s.triple(args[0](row).Term(), args[1](row).Term(), args[2](row).Term()))
		}
	case algebra.FuncSubject, algebra.FuncPredicate, algebra.FuncObject:
		return unary(args[0], func(v Value) Value { return FromTerm(parts(v.term)[e.Function-algebra.FuncSubject]) })
	default:
		return nil
	}
}

// triple is [rdf.Triple], but fails the run for a term past the limits.
func (s *Scope) triple(subject, predicate, object rdf.Term) rdf.Term {
	depth := 1
	for inner := object; inner.Kind() == rdf.KindTriple; inner = parts(inner)[2] {
		depth++
	}
	if depth > lex.MaxTripleDepth {
		s.Fail(fmt.Errorf("%w: %s", ErrTooLarge, lex.TripleTooDeep()))
	} else if triple := rdf.Triple(subject, predicate, object); s.fits(len(triple.Value())) {
		return triple
	}
	return rdf.Term{}
}

func parts(triple rdf.Term) (p [3]rdf.Term) {
	p[0], p[1], p[2] = triple.Triple()
	return p
}

// equalTriples compares the objects by value.
func equalTriples(a, b rdf.Term) truth {
	x, y := parts(a), parts(b)
	if x[0] != y[0] || x[1] != y[1] {
		return no
	}
	left, right := FromTerm(x[2]), FromTerm(y[2])
	return equal(&left, &right)
}

func orderTriples(a, b rdf.Term) (order int) {
	x, y := parts(a), parts(b)
	for i := 0; i < len(x) && order == 0; i++ {
		order = Order(FromTerm(x[i]), FromTerm(y[i]))
	}
	return order
}
