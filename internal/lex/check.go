package lex

import (
	"cmp"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/base/base/graph/rdf"
)

// CheckTerm returns an error for a term that N-Quads cannot write and a lenient
// reader read back.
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
	case t.Kind() == rdf.KindTriple:
		return checkTriple(t)
	}
	return nil
}

func checkTriple(t rdf.Term) error {
	for depth := 1; t.Kind() == rdf.KindTriple; depth++ {
		if depth > MaxTripleDepth {
			return errors.New(TripleTooDeep())
		}
		s, p, o := t.Triple()
		if rdf.Triple(s, p, o) != t {
			return fmt.Errorf("%s is not a triple term", Quote(t.Value()))
		}
		if err := cmp.Or(CheckTerm(s), CheckTerm(p)); err != nil {
			return err
		}
		t = o
	}
	return CheckTerm(t)
}

// AllLeaves reports whether a test holds for t or, if that is a triple term, for
// each IRI, blank node and literal inside it.
func AllLeaves(t rdf.Term, test func(rdf.Term) bool) bool {
	for t.Kind() == rdf.KindTriple {
		s, p, o := t.Triple()
		if !test(s) || !test(p) {
			return false
		}
		t = o
	}
	return test(t)
}

// WellFormed reports whether every syntax can write an IRI, a blank node or a
// literal, and any reader should take it.
func WellFormed(t rdf.Term) bool {
	switch {
	case t.Kind() == rdf.KindIRI:
		return ValidIRI(t.Value())
	case t.Kind() == rdf.KindBlank:
		return ValidLabel(t.Value())
	case t.Language() != "":
		return WellFormedLanguage(t.Language()) && utf8.ValidString(t.Value())
	}
	return ValidIRI(t.Datatype()) && !NeedsTag(t.Datatype()) && utf8.ValidString(t.Value())
}
