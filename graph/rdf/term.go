// Package rdf holds the RDF 1.2 data model: terms and quads.
//
// Make terms with [IRI], [Blank], [String], [LangString], [DirLangString],
// [Typed] and [Triple], or from Go's values with [Integer] and its kin. They are
// plain values: compare them with == and use them as map keys. Nothing is
// normalised, so "01"^^xsd:integer and "1"^^xsd:integer are different terms.
package rdf

import "slices"

// Kind says which sort of term a [Term] is.
type Kind uint8

// The kinds of term. KindNone is the kind of the zero [Term].
const (
	KindNone Kind = iota
	KindIRI
	KindBlank
	KindLiteral
	KindTriple
)

// Direction is the base direction of a literal's text.
type Direction uint8

// The directions.
const (
	NoDirection Direction = iota
	LTR
	RTL
)

var directionNames = [...]string{LTR: "ltr", RTL: "rtl"}

// ParseDirection returns the direction called "ltr" or "rtl".
func ParseDirection(name string) (d Direction, ok bool) {
	i := slices.Index(directionNames[:], name)
	return Direction(max(i, 0)), i > 0
}

// String returns "ltr", "rtl" or "".
func (d Direction) String() string {
	if d > RTL {
		return ""
	}
	return directionNames[d]
}

// Term is an IRI, a blank node, a literal or a triple term. The zero Term stands
// for "no term": an unbound variable, or the default graph in a [Quad].
type Term struct {
	value string
	// qualifier is the language tag when tagged is set, else the datatype IRI.
	// It is empty for xsd:string, so that each term has one representation.
	qualifier string
	kind      Kind
	tagged    bool
	direction Direction
}

// IRI returns the term for an IRI, which it does not check.
func IRI(iri string) Term { return Term{kind: KindIRI, value: iri} }

// Blank returns the blank node with a label, given without "_:".
func Blank(label string) Term { return Term{kind: KindBlank, value: label} }

// String returns an xsd:string literal.
func String(text string) Term { return Term{kind: KindLiteral, value: text} }

// LangString returns a literal with a language tag, kept in the case given.
// With an empty tag it is the same as [String].
func LangString(text, language string) Term {
	return Term{kind: KindLiteral, value: text, qualifier: language, tagged: language != ""}
}

// DirLangString returns a literal with a language tag and a base direction.
// Without either it is the same as [LangString].
func DirLangString(text, language string, direction Direction) Term {
	t := LangString(text, language)
	if t.tagged && direction <= RTL {
		t.direction = direction
	}
	return t
}

// Typed returns a literal with a datatype IRI. The lexical form is not checked.
func Typed(lexical, datatype string) Term {
	if datatype == XSDString {
		datatype = ""
	}
	return Term{kind: KindLiteral, value: lexical, qualifier: datatype}
}

// Kind returns the sort of term that t is.
func (t Term) Kind() Kind { return t.kind }

// IsZero reports whether t is the zero Term.
func (t Term) IsZero() bool { return t.kind == KindNone }

// Value returns the IRI, the blank node's label, the literal's lexical form, or
// the triple term as N-Triples writes it.
func (t Term) Value() string { return t.value }

// WithValue returns the term like t that has another [Term.Value]: a literal
// keeps its datatype, language and direction. The zero Term stays as it is.
func (t Term) WithValue(value string) Term {
	if t.kind != KindNone {
		t.value = value
	}
	return t
}

// Language returns a literal's language tag, or "" when it has none.
func (t Term) Language() string {
	if t.tagged {
		return t.qualifier
	}
	return ""
}

// Direction returns a literal's base direction.
func (t Term) Direction() Direction { return t.direction }

// Datatype returns a literal's datatype IRI, or "" when t is not a literal.
func (t Term) Datatype() string {
	switch {
	case t.kind != KindLiteral:
		return ""
	case t.direction != NoDirection:
		return RDFDirLangString
	case t.tagged:
		return RDFLangString
	case t.qualifier == "":
		return XSDString
	}
	return t.qualifier
}
