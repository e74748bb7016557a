package expr

import (
	"fmt"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/query/internal/algebra"
)

// Custom holds the functions and aggregates that the caller defines, by IRI. In
// each, a zero term is an error of the expression and an error ends the run.
type Custom struct {
	Functions  map[string]func(arguments []rdf.Term) (rdf.Term, error)
	Aggregates map[string]func() Aggregator
}

// Aggregator is a custom aggregate over one group.
type Aggregator interface {
	Add(rdf.Term) error
	Result() (rdf.Term, error)
}

// extension compiles a call by IRI.
func (c *compiler) extension(e *algebra.Extension) Func {
	function := c.Functions[e.IRI]
	if function == nil {
		return c.cast(e)
	}
	args, scope := c.compileAll(e.Arguments), c.Scope
	return func(row Row) Value {
		terms := make([]rdf.Term, len(args))
		for i, arg := range args {
			if terms[i] = arg(row).Term(); terms[i].IsZero() {
				return Value{}
			}
		}
		term, err := function(terms)
		return scope.answer(e.IRI, term, err)
	}
}

// answer returns what the caller's code gave, or fails the run.
func (s *Scope) answer(iri string, term rdf.Term, err error) Value {
	if err == nil {
		err = lex.CheckTerm(term)
	}
	if err != nil {
		s.Fail(fmt.Errorf("calling %s: %w", rdf.IRI(iri), err))
		return Value{}
	}
	return FromTerm(term)
}

// customAggregate gives an error for a group that has one, as SUM does.
type customAggregate struct {
	scope      *Scope
	iri        string
	aggregator Aggregator
	failed     bool
}

func (c *customAggregate) Add(v Value) {
	if c.failed = c.failed || !v.Valid(); !c.failed {
		c.scope.answer(c.iri, rdf.Term{}, c.aggregator.Add(v.Term()))
	}
}

func (c *customAggregate) Result() Value {
	if c.failed {
		return Value{}
	}
	term, err := c.aggregator.Result()
	return c.scope.answer(c.iri, term, err)
}

func (c *customAggregate) Size() int { return 64 }
