// Package algebra holds SPARQL 1.2 requests after their translation to the
// algebra of section 18 of the specification. The parser builds a [Query] or
// an [Update]; the planner reads it and must not change it.
//
// Patterns, expressions, paths and operations are sealed interfaces. All are
// implemented by pointers, except for the leaves [Var] and [Constant].
// Operators that the grammar lets a request repeat without nesting (joins,
// UNION, BIND, ||, &&, arithmetic, path sequences) take lists, so that a long
// chain is a wide node and not a deep tree.
package algebra

import "github.com/base/base/graph/rdf"

// Var is a variable's name, without "?". Blank nodes of patterns, the inner
// nodes of paths and the values of aggregates are variables too, with names
// that no request can spell: see [Var.Hidden].
type Var string

// HiddenPrefix starts the name of every hidden variable.
const HiddenPrefix = "."

// Hidden reports whether the parser made v up. SELECT * leaves such variables
// out, and so must COUNT(DISTINCT *).
func (v Var) Hidden() bool { return len(v) > 0 && v[0] == HiddenPrefix[0] }

// Node is one of a variable, an RDF term, and a triple term that has variables
// or blank nodes inside. Only in templates is a term ever a blank node.
type Node struct {
	Var    Var
	Term   rdf.Term
	Triple *Triple
}

// IsVar reports whether n is a variable.
func (n Node) IsVar() bool { return n.Var != "" }

// IsZero reports whether n is none of the three.
func (n Node) IsZero() bool { return n == Node{} }

// Triple is a triple pattern.
type Triple struct{ Subject, Predicate, Object Node }

// Nodes returns the subject, the predicate and the object.
func (t *Triple) Nodes() [3]Node { return [3]Node{t.Subject, t.Predicate, t.Object} }

// Pattern is a graph pattern or a solution modifier applied to one.
type Pattern interface{ isPattern() }

// BGP is a basic graph pattern. With no triples it has one empty solution.
type BGP struct{ Triples []Triple }

// Path matches a property path. Links, inverse links and sequences at the top
// of a path have already become triples, joined by hidden variables.
type Path struct {
	Subject Node
	Path    PropertyPath
	Object  Node
}

// Join joins two or more patterns, none of them a Join or an empty BGP.
type Join struct{ Patterns []Pattern }

// LeftJoin is OPTIONAL. Conditions are the filters of the optional group; all
// must hold, and they see the variables of both sides.
type LeftJoin struct {
	Left, Right Pattern
	Conditions  []Expression
}

// Lateral is LATERAL: Right is evaluated for each solution of Left, whose terms
// stand in for its variables.
type Lateral struct{ Left, Right Pattern }

// Filter keeps the solutions for which every condition is true. HAVING is a
// Filter too.
type Filter struct {
	Pattern    Pattern
	Conditions []Expression
}

// Union concatenates the solutions of two or more patterns.
type Union struct{ Patterns []Pattern }

// Graph matches Pattern in a named graph, or in each when Name is a variable.
type Graph struct {
	Name    Node
	Pattern Pattern
}

// Extend is a run of BINDs or SELECT expressions. Each sees those before it.
type Extend struct {
	Pattern     Pattern
	Assignments []Assignment
}

// Assignment gives a variable the value of an expression.
type Assignment struct {
	Var        Var
	Expression Expression
}

// Minus is MINUS.
type Minus struct{ Left, Right Pattern }

// Values is inline data. Each row is as long as Vars; a zero term is UNDEF.
type Values struct {
	Vars []Var
	Rows [][]rdf.Term
}

// Group yields one solution for each group, binding only the variables of its
// keys and aggregates. With no keys there is exactly one group, even of no
// solutions. GROUP BY (expression) has become an [Extend] below the Group, and
// each aggregate call above it has become that aggregate's hidden variable.
type Group struct {
	Pattern    Pattern
	Keys       []Var
	Aggregates []Aggregate
}

// Aggregate binds Var to a set function's value over a group.
type Aggregate struct {
	Var       Var
	Function  SetFunction
	Distinct  bool
	Argument  Expression // nil for COUNT(*)
	Separator string     // for GROUP_CONCAT; a space unless the query gave one
	IRI       string     // for CustomAggregate
}

// OrderBy sorts solutions.
type OrderBy struct {
	Pattern Pattern
	Keys    []OrderKey
}

// OrderKey is one comparator of ORDER BY.
type OrderKey struct {
	Expression Expression
	Descending bool
}

// Project keeps only Vars, which are distinct. Every SELECT has one, with *
// spelled out. Other variables below it are unrelated to their namesakes above.
type Project struct {
	Pattern Pattern
	Vars    []Var
}

// Distinct removes duplicate solutions.
type Distinct struct{ Pattern Pattern }

// Reduced may remove duplicate solutions.
type Reduced struct{ Pattern Pattern }

// NoLimit is the Limit of a [Slice] that has only an offset.
const NoLimit = -1

// Slice is OFFSET and LIMIT. Numbers too big for an int64 are clamped.
type Slice struct {
	Pattern       Pattern
	Offset, Limit int64
}

// Service is a pattern meant for a remote endpoint.
type Service struct {
	Name    Node
	Pattern Pattern
	Silent  bool
	Text    []Fragment // of Pattern, without prefixes or comments
}

// Fragment is a piece of a pattern's text. With a Var it is a use of that
// variable in which a constant could stand instead.
type Fragment struct {
	Text string
	Var  Var
	Use  Use
	// Inner is set inside a subquery that does not project the variable.
	Inner bool
}

// Use is how a [Fragment] uses its variable.
type Use uint8

// The uses: as any term, where only an IRI may stand, and in BOUND(?v).
const (
	AsTerm Use = iota
	AsIRI
	InBound
)

func (*BGP) isPattern()      {}
func (*Path) isPattern()     {}
func (*Join) isPattern()     {}
func (*LeftJoin) isPattern() {}
func (*Lateral) isPattern()  {}
func (*Filter) isPattern()   {}
func (*Union) isPattern()    {}
func (*Graph) isPattern()    {}
func (*Extend) isPattern()   {}
func (*Minus) isPattern()    {}
func (*Values) isPattern()   {}
func (*Group) isPattern()    {}
func (*OrderBy) isPattern()  {}
func (*Project) isPattern()  {}
func (*Distinct) isPattern() {}
func (*Reduced) isPattern()  {}
func (*Slice) isPattern()    {}
func (*Service) isPattern()  {}
