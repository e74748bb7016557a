package parser

import (
	"cmp"
	"math"
	"strconv"

	"github.com/base/base/internal/lex"
	"github.com/base/base/query/internal/algebra"
)

// modifiers reads all that may follow WHERE, and applies it and the selection
// to pattern in the order of sections 18.2.4 and 18.2.5.
func (p *parser) modifiers(s *selection, pattern algebra.Pattern) algebra.Pattern {
	pattern, keys := p.groupClause(pattern)
	restore := p.collectAggregates(&s.aggregates)
	having, order := p.havingClause(), p.orderClause()
	restore()
	slice := p.limitOffsetClauses()

	grouped := len(keys) > 0 || len(s.aggregates) > 0
	if grouped {
		p.sampleUngrouped(s, pattern, keys, having, order)
		pattern = &algebra.Group{Pattern: pattern, Keys: keys, Aggregates: s.aggregates}
	}
	pattern = filter(pattern, having)
	if p.AcceptWord("VALUES") {
		pattern = joinOf(appendJoined(appendJoined(nil, pattern), p.dataBlock()))
	}
	if s.present {
		pattern = p.selectExpressions(s, pattern, grouped)
	}
	if len(order) > 0 {
		pattern = &algebra.OrderBy{Pattern: pattern, Keys: order}
	}
	if s.present {
		pattern = &algebra.Project{Pattern: pattern, Vars: s.projected}
	}
	if s.distinct {
		pattern = &algebra.Distinct{Pattern: pattern}
	} else if s.reduced {
		pattern = &algebra.Reduced{Pattern: pattern}
	}
	if slice.Offset == 0 && slice.Limit == algebra.NoLimit {
		return pattern
	}
	slice.Pattern = pattern
	return slice
}

// sampleUngrouped puts SAMPLE(?v) in place of each variable of HAVING and ORDER
// BY that grouping hides, as in section 18.2.4.1.
func (p *parser) sampleUngrouped(s *selection, pattern algebra.Pattern, keys []algebra.Var, having []algebra.Expression, order []algebra.OrderKey) {
	if len(having)+len(order) == 0 {
		return
	}
	var scope algebra.VarSet
	scope.AddInScope(pattern)
	names := map[algebra.Var]algebra.Var{}
	for _, key := range keys {
		names[key] = key
	}
	sample := func(v algebra.Var) algebra.Var {
		if names[v] == "" && scope.Has(v) {
			names[v] = p.hiddenVar("sample")
			s.aggregates = append(s.aggregates, algebra.Aggregate{Var: names[v], Function: algebra.Sample, Argument: v})
		}
		return cmp.Or(names[v], v)
	}
	for i := range having {
		having[i] = algebra.Rename(having[i], sample)
	}
	for _, item := range s.items { // ORDER BY sees these too
		names[item.Var] = item.Var
	}
	for i := range order {
		order[i].Expression = algebra.Rename(order[i].Expression, sample)
	}
}

// groupClause returns the keys, and pattern extended with those that are computed.
func (p *parser) groupClause(pattern algebra.Pattern) (algebra.Pattern, []algebra.Var) {
	if !p.AcceptWord("GROUP") {
		return pattern, nil
	}
	p.ExpectWord("BY")
	var scope, keys algebra.VarSet
	scope.AddInScope(pattern)
	var assignments []algebra.Assignment
	for first := true; first || p.atVar() || p.atConstraint(); first = false {
		offset := p.Token.Offset
		key := p.groupCondition()
		if v, isVar := key.Expression.(algebra.Var); isVar && (key.Var == "" || key.Var == v) {
			keys.Add(v)
			continue
		}
		if key.Var == "" {
			key.Var = p.hiddenVar("key")
		} else if scope.Has(key.Var) || keys.Has(key.Var) {
			p.failRebound(offset, key.Var)
		}
		keys.Add(key.Var)
		assignments = append(assignments, key)
	}
	return extend(pattern, assignments), keys.List()
}

func (p *parser) groupCondition() (key algebra.Assignment) {
	if !p.Is("(") {
		return algebra.Assignment{Expression: p.varOrConstraint()}
	}
	p.Open("(")
	key.Expression = p.expression()
	if p.AcceptWord("AS") {
		key.Var = p.variable()
	}
	p.Close(")")
	return key
}

func (p *parser) havingClause() (conditions []algebra.Expression) {
	for more := p.AcceptWord("HAVING"); more; more = p.atConstraint() {
		conditions = append(conditions, p.constraint())
	}
	return conditions
}

func (p *parser) orderClause() (keys []algebra.OrderKey) {
	if !p.AcceptWord("ORDER") {
		return nil
	}
	p.ExpectWord("BY")
	for {
		switch descending := p.AcceptWord("DESC"); {
		case descending || p.AcceptWord("ASC"):
			keys = append(keys, algebra.OrderKey{Expression: p.bracketted(), Descending: descending})
		case len(keys) == 0 || p.atVar() || p.atConstraint():
			keys = append(keys, algebra.OrderKey{Expression: p.varOrConstraint()})
		default:
			return keys
		}
	}
}

func (p *parser) varOrConstraint() algebra.Expression {
	if p.atVar() {
		return p.variable()
	}
	if !p.atConstraint() {
		p.Expected("a variable, a function call or an expression in parentheses")
	}
	return p.constraint()
}

func (p *parser) limitOffsetClauses() *algebra.Slice {
	slice := &algebra.Slice{Limit: algebra.NoLimit}
	if p.AcceptWord("LIMIT") {
		slice.Limit = p.count()
	}
	if p.AcceptWord("OFFSET") {
		slice.Offset = p.count()
	}
	if slice.Limit == algebra.NoLimit && p.AcceptWord("LIMIT") {
		slice.Limit = p.count()
	}
	return slice
}

func (p *parser) count() int64 {
	if p.Token.Kind != lex.Integer || p.atSignedNumber() {
		p.Expected("a whole number without a sign")
	}
	n, err := strconv.ParseInt(p.Token.Text, 10, 64)
	if err != nil {
		n = math.MaxInt64 // digits alone can only be out of range
	}
	p.Next()
	return n
}
