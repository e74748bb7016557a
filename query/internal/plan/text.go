package plan

import (
	"strings"

	"github.com/base/base/query/internal/algebra"
)

// expressionText writes an expression much as SPARQL does, without the patterns
// of EXISTS.
func expressionText(e algebra.Expression) string {
	switch e := e.(type) {
	case algebra.Var:
		return "?" + string(e)
	case algebra.Constant:
		return e.Term.String()
	case *algebra.Or:
		return listText(e.Operands, " || ")
	case *algebra.And:
		return listText(e.Operands, " && ")
	case *algebra.Unary:
		return string(e.Operator) + expressionText(e.Operand)
	case *algebra.Compare:
		return listText(algebra.Operands(e), " "+string(e.Operator)+" ")
	case *algebra.Arithmetic:
		words := []string{expressionText(e.First)}
		for _, step := range e.Steps {
			words = append(words, string(step.Operator), expressionText(step.Operand))
		}
		return "(" + strings.Join(words, " ") + ")"
	case *algebra.In:
		return expressionText(e.Operand) + " " + negation(e.Negated) + "IN " + listText(e.List, ", ")
	case *algebra.Exists:
		return negation(e.Negated) + "EXISTS"
	case *algebra.Call:
		return e.Function.String() + listText(e.Arguments, ", ")
	case *algebra.Extension:
		return "<" + e.IRI + ">" + listText(e.Arguments, ", ")
	}
	return ""
}

func listText(list []algebra.Expression, separator string) string {
	words := make([]string, len(list))
	for i, e := range list {
		words[i] = expressionText(e)
	}
	return "(" + strings.Join(words, separator) + ")"
}

func negation(negated bool) string {
	if negated {
		return "NOT "
	}
	return ""
}
