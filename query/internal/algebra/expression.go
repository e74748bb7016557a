package algebra

import "github.com/base/base/graph/rdf"

// Expression is a [Var], a [Constant] or a pointer to one of the operator types.
type Expression interface{ isExpression() }

// Constant is an IRI, a literal or a triple term.
type Constant struct{ Term rdf.Term }

// Or is two or more operands joined by ||.
type Or struct{ Operands []Expression }

// And is two or more operands joined by &&.
type And struct{ Operands []Expression }

// Operator is a unary, comparison or arithmetic operator, as it is written.
type Operator string

// The operators. Add and Subtract are also the unary signs.
const (
	Not            Operator = "!"
	Equal          Operator = "="
	NotEqual       Operator = "!="
	Less           Operator = "<"
	LessOrEqual    Operator = "<="
	Greater        Operator = ">"
	GreaterOrEqual Operator = ">="
	Add            Operator = "+"
	Subtract       Operator = "-"
	Multiply       Operator = "*"
	Divide         Operator = "/"
)

// Unary applies [Not], [Add] or [Subtract] to one operand.
type Unary struct {
	Operator Operator
	Operand  Expression
}

// Compare applies one of the six comparison operators.
type Compare struct {
	Operator    Operator
	Left, Right Expression
}

// Arithmetic applies each step in turn, from the left, starting with First.
// Precedence is already in the tree: a+b*c is a, then Add (b, then Multiply c).
type Arithmetic struct {
	First Expression
	Steps []Step
}

// Step is [Add], [Subtract], [Multiply] or [Divide] with its right operand.
type Step struct {
	Operator Operator
	Operand  Expression
}

// In is IN or NOT IN. The list may be empty.
type In struct {
	Operand Expression
	List    []Expression
	Negated bool
}

// Exists is EXISTS or NOT EXISTS.
type Exists struct {
	Pattern Pattern
	Negated bool
}

// Call calls a built-in function. The parser has checked the number of
// arguments, and that the argument of [FuncBound] is a [Var].
type Call struct {
	Function  Function
	Arguments []Expression
	Base      string // for FuncIRI: the base IRI in force, or ""
}

// Extension calls a function named by an IRI, such as an XSD cast.
type Extension struct {
	IRI       string
	Arguments []Expression
}

func (Var) isExpression()         {}
func (Constant) isExpression()    {}
func (*Or) isExpression()         {}
func (*And) isExpression()        {}
func (*Unary) isExpression()      {}
func (*Compare) isExpression()    {}
func (*Arithmetic) isExpression() {}
func (*In) isExpression()         {}
func (*Exists) isExpression()     {}
func (*Call) isExpression()       {}
func (*Extension) isExpression()  {}
