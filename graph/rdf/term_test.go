package rdf_test

import (
	"testing"

	"github.com/base/base/graph/rdf"
)

func TestTerm_String(t *testing.T) {
	for want, term := range map[string]rdf.Term{
		``:                          {},
		`<urn:a\u0020b\u003E>`:      rdf.IRI("urn:a b>"),
		`_:b1`:                      rdf.Blank("b1"),
		`"é \"q\" \\ \n\u001B"`:     rdf.String("é \"q\" \\ \n\x1b"),
		`"colour"@en-GB`:            rdf.LangString("colour", "en-GB"),
		`"01"^^<urn:type>`:          rdf.Typed("01", "urn:type"),
		`"xsd:string is not shown"`: rdf.Typed("xsd:string is not shown", rdf.XSDString),
	} {
		if got := term.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTerm_HasOneRepresentation(t *testing.T) {
	plain := rdf.String("a")
	if rdf.Typed("a", rdf.XSDString) != plain || rdf.LangString("a", "") != plain {
		t.Error("three spellings of a simple literal are not the same term")
	}
	if got := rdf.LangString("a", "en").Datatype(); got != rdf.RDFLangString {
		t.Errorf("a tagged literal's datatype is %s", got)
	}
}

func TestQuad_Valid(t *testing.T) {
	iri, text := rdf.IRI("urn:a"), rdf.String("a")
	for quad, want := range map[rdf.Quad]bool{
		{Subject: rdf.Blank("b"), Predicate: iri, Object: text}:  true,
		{Subject: text, Predicate: iri, Object: iri}:             false,
		{Subject: iri, Predicate: rdf.Blank("b"), Object: iri}:   false,
		{Subject: iri, Predicate: iri}:                           false,
		{Subject: iri, Predicate: iri, Object: iri, Graph: text}: false,
	} {
		if quad.Valid() != want {
			t.Errorf("%s: Valid is not %t", quad, want)
		}
	}
}
