package algebra

import "github.com/base/base/graph/rdf"

// PropertyPath is a property path expression.
type PropertyPath interface{ isPath() }

// Link is one step along a predicate.
type Link struct{ Predicate rdf.Term }

// Inverse is ^path.
type Inverse struct{ Path PropertyPath }

// Sequence is two or more paths joined by "/".
type Sequence struct{ Paths []PropertyPath }

// Alternative is two or more paths joined by "|".
type Alternative struct{ Paths []PropertyPath }

// ZeroOrMore is path*.
type ZeroOrMore struct{ Path PropertyPath }

// OneOrMore is path+.
type OneOrMore struct{ Path PropertyPath }

// ZeroOrOne is path?.
type ZeroOrOne struct{ Path PropertyPath }

// NegatedSet is one forward step along any predicate but these. A set written
// with inverse members has become an [Inverse] or an [Alternative] of sets.
type NegatedSet struct{ Predicates []rdf.Term }

func (*Link) isPath()        {}
func (*Inverse) isPath()     {}
func (*Sequence) isPath()    {}
func (*Alternative) isPath() {}
func (*ZeroOrMore) isPath()  {}
func (*OneOrMore) isPath()   {}
func (*ZeroOrOne) isPath()   {}
func (*NegatedSet) isPath()  {}
