package algebra

import "slices"

// VarSet is a set of variables that remembers the order of their first
// addition. The zero value is empty and ready.
type VarSet struct {
	list []Var
	has  map[Var]bool
}

// Add puts v in the set. The empty name, that of a [Node] with a term, is ignored.
func (s *VarSet) Add(v Var) {
	if v == "" || s.has[v] {
		return
	}
	if s.has == nil {
		s.has = map[Var]bool{}
	}
	s.has[v] = true
	s.list = append(s.list, v)
}

// Has reports whether v is in the set.
func (s *VarSet) Has(v Var) bool { return s.has[v] }

// List returns the variables in order.
func (s *VarSet) List() []Var { return s.list }

// InScope returns the variables that a solution of p may bind, hidden ones
// included, in order of appearance.
func InScope(p Pattern) []Var {
	var s VarSet
	s.AddInScope(p)
	return s.list
}

// AddInScope adds the variables that [InScope] returns.
func (s *VarSet) AddInScope(p Pattern) {
	switch p := p.(type) {
	case *Minus:
		s.AddInScope(p.Left)
	case *Project, *Group:
		s.addOwn(p)
	case *Graph:
		s.addOwn(p)
		s.AddInScope(p.Pattern)
	default:
		for _, child := range Children(p) {
			s.AddInScope(child)
		}
		s.addOwn(p)
	}
}

// AddMentioned adds every variable named anywhere in p, in scope or not.
func (s *VarSet) AddMentioned(p Pattern) {
	Walk(p, func(p Pattern) bool {
		if service, ok := p.(*Service); ok {
			s.Add(service.Name.Var)
		}
		s.addOwn(p)
		for _, e := range Expressions(p) {
			WalkExpression(e, s.addIfVar)
		}
		return true
	})
}

func (s *VarSet) addIfVar(e Expression) {
	if v, ok := e.(Var); ok {
		s.Add(v)
	}
}

func (s *VarSet) addAll(vars ...Var) {
	for _, v := range vars {
		s.Add(v)
	}
}

func (s *VarSet) addNodes(nodes ...Node) {
	for _, n := range nodes {
		if s.Add(n.Var); n.Triple != nil {
			s.addNodes(n.Triple.Subject, n.Triple.Predicate, n.Triple.Object)
		}
	}
}

// addOwn adds the variables that p itself binds or passes on by name.
func (s *VarSet) addOwn(p Pattern) {
	switch p := p.(type) {
	case *BGP:
		for _, t := range p.Triples {
			s.addNodes(t.Subject, t.Predicate, t.Object)
		}
	case *Path:
		s.addNodes(p.Subject, p.Object)
	case *Graph:
		s.Add(p.Name.Var)
	case *Values:
		s.addAll(p.Vars...)
	case *Project:
		s.addAll(p.Vars...)
	case *Extend:
		for _, a := range p.Assignments {
			s.Add(a.Var)
		}
	case *Group:
		s.addAll(p.Keys...)
		for _, a := range p.Aggregates {
			s.Add(a.Var)
		}
	}
}

// Assigned returns the variables in scope of p that BIND, VALUES or AS gives a value.
func Assigned(p Pattern) (vars []Var) {
	switch p := p.(type) {
	case *Minus:
		return Assigned(p.Left)
	case *Project:
		return slices.DeleteFunc(Assigned(p.Pattern), func(v Var) bool { return !slices.Contains(p.Vars, v) })
	case *Extend, *Values:
		var own VarSet
		own.addOwn(p)
		vars = own.list
	}
	for _, child := range Children(p) {
		vars = append(vars, Assigned(child)...)
	}
	return vars
}
