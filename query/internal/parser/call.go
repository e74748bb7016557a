package parser

import (
	"slices"
	"strconv"
	"strings"

	"github.com/base/base/internal/lex"
	"github.com/base/base/query/internal/algebra"
)

func isSetFunction(keyword string) bool {
	switch algebra.SetFunction(keyword) {
	case algebra.Count, algebra.Sum, algebra.Min, algebra.Max, algebra.Avg, algebra.Sample, algebra.GroupConcat:
		return true
	default:
		return false
	}
}

func (p *parser) atBuiltInCall() bool {
	keyword := p.keyword()
	_, isFunction := algebra.FunctionNamed(keyword)
	return isFunction || isSetFunction(keyword) || keyword == "EXISTS" || keyword == "NOT"
}

func (p *parser) builtInCall() algebra.Expression {
	keyword := p.keyword()
	if function, ok := algebra.FunctionNamed(keyword); ok {
		return p.functionCall(function)
	}
	switch {
	case isSetFunction(keyword):
		return p.aggregate(algebra.SetFunction(keyword))
	case keyword == "EXISTS" || keyword == "NOT":
		negated := p.AcceptWord("NOT")
		p.ExpectWord("EXISTS")
		return &algebra.Exists{Pattern: p.groupGraphPattern(), Negated: negated}
	}
	p.Expected("an expression")
	return algebra.Constant{}
}

func (p *parser) functionCall(function algebra.Function) algebra.Expression {
	call, offset := &algebra.Call{Function: function}, p.Token.Offset
	p.Next()
	if function == algebra.FuncBound {
		p.Open("(")
		call.Arguments = []algebra.Expression{p.usedVariable(algebra.InBound)}
		p.Close(")")
		return call
	}
	if function == algebra.FuncIRI {
		call.Base = p.Base
	}
	call.Arguments = p.expressionList()
	if least, most := function.Arity(); len(call.Arguments) < least || len(call.Arguments) > most {
		p.FailAt(offset, "expected %s for %s, found %d", argumentCount(least, most), function, len(call.Arguments))
	}
	return call
}

func argumentCount(least, most int) string {
	count := strconv.Itoa(least)
	if most != least {
		count += " or " + strconv.Itoa(most)
	}
	if most == 1 {
		return count + " argument"
	}
	return count + " arguments"
}

// extensionCall reads the arguments of a function named by an IRI.
func (p *parser) extensionCall(iri string) algebra.Expression {
	p.Open("(")
	custom := slices.Contains(p.custom, iri)
	if !custom && !p.IsWord("DISTINCT") {
		return &algebra.Extension{IRI: iri, Arguments: p.restOfList()}
	}
	return p.addAggregate(func() algebra.Aggregate {
		a := algebra.Aggregate{Function: algebra.CustomAggregate, IRI: iri, Distinct: p.AcceptWord("DISTINCT"), Argument: p.expression()}
		for !custom && p.Accept(",") {
			p.expression() // an unknown aggregate fails the run, so it needs none of these
		}
		p.Close(")")
		return a
	})
}

func (p *parser) aggregate(function algebra.SetFunction) algebra.Expression {
	return p.addAggregate(func() algebra.Aggregate {
		p.Next()
		p.Open("(")
		a := algebra.Aggregate{Function: function, Distinct: p.AcceptWord("DISTINCT")}
		if function != algebra.Count || !p.Accept("*") {
			a.Argument = p.expression()
		}
		if function == algebra.GroupConcat {
			a.Separator = p.separator()
		}
		p.Close(")")
		return a
	})
}

func (p *parser) separator() string {
	if !p.Accept(";") {
		return " "
	}
	p.ExpectWord("SEPARATOR")
	p.Expect("=")
	if p.Token.Kind != lex.String {
		p.Expected("a string")
	}
	defer p.Next()
	return p.Token.Text
}

// addAggregate hands the aggregate that read returns to the query's Group, and
// returns the variable that stands for its value.
func (p *parser) addAggregate(read func() algebra.Aggregate) algebra.Expression {
	list := p.aggregates
	if list == nil {
		p.Fail("an aggregate is allowed only in SELECT, HAVING and ORDER BY, and not inside another")
		return algebra.Constant{}
	}
	defer p.collectAggregates(nil)()
	a := read()
	a.Var = p.hiddenVar(strings.ToLower(string(a.Function)))
	*list = append(*list, a)
	return a.Var
}

// collectAggregates sends aggregates to list, or forbids them if it is nil,
// until restore is called.
func (p *parser) collectAggregates(list *[]algebra.Aggregate) (restore func()) {
	outer := p.aggregates
	p.aggregates = list
	return func() { p.aggregates = outer }
}
