// Package rdf holds the RDF 1.1 data model: terms and quads.
//
// Make terms with [IRI], [Blank], [String], [LangString] and [Typed]. They are
// plain values: compare them with == and use them as map keys. Nothing is
// normalised, so "01"^^xsd:integer and "1"^^xsd:integer are different terms.
package rdf

import (
	"strconv"
	"time"
)

// Kind says which sort of term a [Term] is.
type Kind uint8

// The kinds of term. KindNone is the kind of the zero [Term].
const (
	KindNone Kind = iota
	KindIRI
	KindBlank
	KindLiteral
)

// Term is an IRI, a blank node or a literal. The zero Term stands for "no
// term": an unbound variable, or the default graph in a [Quad].
type Term struct {
	value string
	// qualifier is the language tag when tagged is set, else the datatype IRI.
	// It is empty for xsd:string, so that each term has one representation.
	qualifier string
	kind      Kind
	tagged    bool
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

// Typed returns a literal with a datatype IRI. The lexical form is not checked.
func Typed(lexical, datatype string) Term {
	if datatype == XSDString {
		datatype = ""
	}
	return Term{kind: KindLiteral, value: lexical, qualifier: datatype}
}

// Integer returns an xsd:integer literal in its canonical form.
func Integer(n int64) Term { return Typed(strconv.FormatInt(n, 10), XSDInteger) }

// Boolean returns an xsd:boolean literal in its canonical form.
func Boolean(b bool) Term { return Typed(strconv.FormatBool(b), XSDBoolean) }

// DateTime returns an xsd:dateTime literal with t's offset and precision.
func DateTime(t time.Time) Term { return Typed(t.Format(time.RFC3339Nano), XSDDateTime) }

// Kind returns the sort of term that t is.
func (t Term) Kind() Kind { return t.kind }

// IsZero reports whether t is the zero Term.
func (t Term) IsZero() bool { return t.kind == KindNone }

// Value returns the IRI, the blank node's label or the literal's lexical form.
func (t Term) Value() string { return t.value }

// Language returns a literal's language tag, or "" when it has none.
func (t Term) Language() string {
	if t.tagged {
		return t.qualifier
	}
	return ""
}

// Datatype returns a literal's datatype IRI, or "" when t is not a literal.
func (t Term) Datatype() string {
	switch {
	case t.kind != KindLiteral:
		return ""
	case t.tagged:
		return RDFLangString
	case t.qualifier == "":
		return XSDString
	}
	return t.qualifier
}
