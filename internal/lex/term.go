package lex

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/base/base/graph/rdf"
)

// AtIRI reports whether the token is an IRI, in full or prefixed.
func (l *Lexer) AtIRI() bool { return l.Token.Kind == IRIRef || l.Token.Kind == PrefixedName }

// AtTypeKeyword reports whether the token is "a", which is always lower case.
func (l *Lexer) AtTypeKeyword() bool { return l.Token.Kind == Word && l.Token.Text == "a" }

// AtLiteral reports whether the token starts a literal.
func (l *Lexer) AtLiteral() bool {
	switch l.Token.Kind {
	case String, Integer, Decimal, Double:
		return true
	case Word:
		if l.dialect == SPARQL {
			return l.IsWord("true") || l.IsWord("false")
		}
		return l.Token.Text == "true" || l.Token.Text == "false"
	default:
		return false
	}
}

// IRI reads an IRI, expanding its prefix or resolving it against the base.
func (l *Lexer) IRI() rdf.Term {
	iri := l.Token.Text
	switch {
	case l.Token.Kind == PrefixedName && l.dialect != Lines:
		namespace, declared := l.Prefixes[l.Token.Prefix]
		if !declared {
			l.Fail("the prefix %s is not declared; expected a PREFIX line for it before this", Quote(l.Token.Prefix+":"))
		}
		l.expand(namespace)
		iri = namespace + iri
	case l.Token.Kind != IRIRef:
		l.Expected("an IRI")
	case IsAbsolute(iri):
	case l.dialect == Lines:
		l.Expected("an absolute IRI")
	case l.Base == "":
		l.Fail("%s", NoBase(iri))
	default:
		l.expand(l.Base)
		iri = Resolve(l.Base, iri)
	}
	if len(iri) > MaxTermBytes {
		l.Fail("%s", TooLong("IRI", MaxTermBytes))
	}
	l.Next()
	return rdf.IRI(iri)
}

func (l *Lexer) expand(namespace string) {
	if err := l.added.Add(namespace, int64(l.Token.Offset)); err != nil {
		l.Fail("%s", err)
	}
}

// Predicate reads an IRI or "a".
func (l *Lexer) Predicate() rdf.Term {
	if l.nextIf(l.AtTypeKeyword()) {
		return rdf.IRI(rdf.RDFType)
	}
	if !l.AtIRI() {
		l.Expected("a predicate")
	}
	return l.IRI()
}

// Literal reads the literal that [Lexer.AtLiteral] saw.
func (l *Lexer) Literal() rdf.Term {
	kind, text := l.Token.Kind, l.Token.Text
	l.Next()
	switch {
	case kind == Integer:
		return rdf.Typed(text, rdf.XSDInteger)
	case kind == Decimal:
		return rdf.Typed(text, rdf.XSDDecimal)
	case kind == Double:
		return rdf.Typed(text, rdf.XSDDouble)
	case kind == Word:
		return rdf.Typed(strings.ToLower(text), rdf.XSDBoolean)
	case l.Token.Kind == AtWord:
		language := l.Token.Text
		l.Next()
		return rdf.LangString(text, language)
	case l.Accept("^^"):
		return rdf.Typed(text, l.IRI().Value())
	}
	return rdf.String(text)
}

// AcceptDeclaration reads a PREFIX or BASE declaration, if there is one.
func (l *Lexer) AcceptDeclaration() bool {
	switch {
	case l.AcceptWord("PREFIX"):
		l.DeclarePrefix()
	case l.AcceptWord("BASE"):
		l.DeclareBase()
	default:
		return false
	}
	return true
}

// DeclarePrefix reads what follows the keyword of a prefix declaration.
func (l *Lexer) DeclarePrefix() {
	if l.Token.Kind != PrefixedName || l.Token.Text != "" {
		l.Expected("a prefix that ends with ':'")
	}
	prefix := l.Token.Prefix
	l.Next()
	if l.Prefixes == nil {
		l.Prefixes = map[string]string{}
	}
	// Copies, so that the map does not keep windows of a stream alive.
	l.Prefixes[strings.Clone(prefix)] = strings.Clone(l.fullIRI())
}

// DeclareBase reads what follows the keyword of a base declaration.
func (l *Lexer) DeclareBase() { l.Base = l.fullIRI() }

func (l *Lexer) fullIRI() string {
	if l.Token.Kind != IRIRef {
		l.Expected("an IRI between '<' and '>'")
	}
	return l.IRI().Value()
}

// CheckTerm returns an error for a term that N-Quads cannot write and read back.
func CheckTerm(t rdf.Term) error {
	value := t.Value()
	// No escape is longer than this, so that shorter terms need no measuring.
	const widestEscape = len(`\u0000`)
	switch {
	case !utf8.ValidString(value):
		return fmt.Errorf("%s is not valid UTF-8", Quote(value))
	case len(value) > MaxTermBytes/(widestEscape+1) && len(t.Append(nil)) > MaxTermBytes:
		return errors.New(TooLong("term", MaxTermBytes))
	case t.Kind() == rdf.KindIRI && !IsAbsolute(value):
		return fmt.Errorf("%s is not an absolute IRI", Quote(value))
	case t.Kind() == rdf.KindBlank && !ValidLabel(value):
		return fmt.Errorf("%s is not a valid blank node label", Quote(value))
	case t.Language() != "" && !ValidLanguage(t.Language()):
		return fmt.Errorf("%s is not a valid language tag", Quote(t.Language()))
	case t.Kind() == rdf.KindLiteral:
		return CheckTerm(rdf.IRI(t.Datatype()))
	}
	return nil
}
