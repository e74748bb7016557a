package algebra

// Children returns the patterns directly below p, not counting those of EXISTS.
// The caller must not change the slice.
func Children(p Pattern) []Pattern {
	switch p := p.(type) {
	case *Join:
		return p.Patterns
	case *Union:
		return p.Patterns
	case *LeftJoin:
		return []Pattern{p.Left, p.Right}
	case *Lateral:
		return []Pattern{p.Left, p.Right}
	case *Minus:
		return []Pattern{p.Left, p.Right}
	case *Filter:
		return []Pattern{p.Pattern}
	case *Graph:
		return []Pattern{p.Pattern}
	case *Extend:
		return []Pattern{p.Pattern}
	case *Group:
		return []Pattern{p.Pattern}
	case *OrderBy:
		return []Pattern{p.Pattern}
	case *Project:
		return []Pattern{p.Pattern}
	case *Distinct:
		return []Pattern{p.Pattern}
	case *Reduced:
		return []Pattern{p.Pattern}
	case *Slice:
		return []Pattern{p.Pattern}
	case *Service:
		return []Pattern{p.Pattern}
	}
	return nil
}

// Expressions returns the expressions that p itself holds. The caller must not
// change the slice.
func Expressions(p Pattern) []Expression {
	var list []Expression
	switch p := p.(type) {
	case *Filter:
		return p.Conditions
	case *LeftJoin:
		return p.Conditions
	case *Extend:
		for _, a := range p.Assignments {
			list = append(list, a.Expression)
		}
	case *OrderBy:
		for _, k := range p.Keys {
			list = append(list, k.Expression)
		}
	case *Group:
		for _, a := range p.Aggregates {
			if a.Argument != nil {
				list = append(list, a.Argument)
			}
		}
	}
	return list
}

// Operands returns the expressions directly below e. The caller must not
// change the slice.
func Operands(e Expression) []Expression {
	switch e := e.(type) {
	case *Or:
		return e.Operands
	case *And:
		return e.Operands
	case *Unary:
		return []Expression{e.Operand}
	case *Compare:
		return []Expression{e.Left, e.Right}
	case *Arithmetic:
		list := []Expression{e.First}
		for _, step := range e.Steps {
			list = append(list, step.Operand)
		}
		return list
	case *In:
		return append([]Expression{e.Operand}, e.List...)
	case *Call:
		return e.Arguments
	case *Extension:
		return e.Arguments
	}
	return nil
}

// Rename gives each variable of e another name, but for those inside an EXISTS.
// It may change e.
func Rename(e Expression, name func(Var) Var) Expression {
	switch e := e.(type) {
	case Var:
		return name(e)
	case *Unary:
		e.Operand = Rename(e.Operand, name)
	case *Compare:
		e.Left, e.Right = Rename(e.Left, name), Rename(e.Right, name)
	case *Arithmetic:
		e.First = Rename(e.First, name)
		for i := range e.Steps {
			e.Steps[i].Operand = Rename(e.Steps[i].Operand, name)
		}
	case *In:
		e.Operand = Rename(e.Operand, name)
		renameAll(e.List, name)
	default:
		renameAll(Operands(e), name)
	}
	return e
}

func renameAll(list []Expression, name func(Var) Var) {
	for i := range list {
		list[i] = Rename(list[i], name)
	}
}

// Walk calls visit for p and every pattern below it, those of EXISTS included,
// parents first. It skips what is below a pattern for which visit is false.
func Walk(p Pattern, visit func(Pattern) bool) {
	if !visit(p) {
		return
	}
	for _, child := range Children(p) {
		Walk(child, visit)
	}
	for _, e := range Expressions(p) {
		WalkExpression(e, func(e Expression) {
			if exists, ok := e.(*Exists); ok {
				Walk(exists.Pattern, visit)
			}
		})
	}
}

// WalkExpression calls visit for e and every expression below it, parents
// first. It does not enter the pattern of an EXISTS.
func WalkExpression(e Expression, visit func(Expression)) {
	visit(e)
	for _, operand := range Operands(e) {
		WalkExpression(operand, visit)
	}
}
