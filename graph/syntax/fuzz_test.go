package syntax_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/lex"
)

// fuzz checks that any input gives a placed error, or quads that survive being
// written and read again.
func fuzz(f *testing.F, format syntax.Format, seeds ...string) {
	for _, seed := range append(seeds, samples[format]) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quads, err := readAll(text, format, syntax.Options{Base: "http://a.example/b/c?d"})
		if fault := new(syntax.Error); errors.As(err, &fault) && (fault.Line < 1 || fault.Column < 1 || strings.ContainsAny(fault.Message, "\n\x1b")) {
			t.Fatalf("a badly made error: %q", fault)
		}
		if again := mustRead(t, mustWrite(t, quads, syntax.NQuads, nil), syntax.NQuads); !slices.Equal(again, quads) {
			t.Fatalf("%v came back as %v", quads, again)
		}
	})
}

func FuzzNTriples(f *testing.F) {
	fuzz(f, syntax.NTriples, `_:a.b <urn:\u00e9> "\"\U0001F600\\"^^<urn:t>.`)
}

func FuzzTurtle(f *testing.F) {
	fuzz(f, syntax.Turtle, `BASE <../x> @prefix p: <y#> . p:a\.%41 a (1 -2.0 3e4 [ p: true ]), "\t"^^p:t ;; <//h/./?q> _:x .`,
		`VERSION "1.2" << <s> <p> [] ~ <r> >> <q> <<( _:a a "x"@en--rtl )>> ~ {| <p> 1 |} .`)
}

func FuzzTriG(f *testing.F) {
	fuzz(f, syntax.TriG, `PREFIX : <g> GRAPH :g { :s :p () . [ a :o ] } [] { :s :p """x""" } _:g {} :s :p :o .`)
}

func FuzzRDFXML(f *testing.F) {
	fuzz(f, syntax.RDFXML,
		`<!DOCTYPE r [<!ENTITY a "urn:"><!ENTITY b "&a;&#65;">]>`+rdfOpen+`<T rdf:ID="i" xml:base="&b;" v="1"><rdf:li rdf:resource="x"/></T></rdf:RDF>`,
		rdfOpen+`<T><p rdf:parseType="Collection"><T/></p><p rdf:parseType="Literal"><b c="d"><![CDATA[e]]></b></p>`+
			`<p rdf:parseType="Resource" rdf:ID="r"><q rdf:datatype="t">1</q></p></T></rdf:RDF>`,
		rdfOpen+`<T😀 rdf:version="1.2"><p rdf:annotation="a" rdf:parseType="Triple"><T/></p></T😀></rdf:RDF>`)
}

func FuzzJSONLD(f *testing.F) {
	fuzz(f, syntax.JSONLD, `{"@context":{"@version":1.1,"@vocab":"urn:","l":{"@container":"@list"},"r":{"@reverse":"urn:p"},"j":{"@type":"@json"}},`+
		`"@id":"é","@type":"T","l":[1,[2.5]],"r":{"@id":"_:a b"},"j":{"a":[null]},"@graph":{"v":{"@value":"x","@language":"en","@direction":"ltr"}}}`)
}

// FuzzNQuads also holds the shortcut for usual lines to the full grammar, which
// a leading space forces.
func FuzzNQuads(f *testing.F) {
	f.Add(`<urn:s> <urn:p> "a\\\"\u0041"@en-GB _:g .`)
	f.Add(`_:s <urn:p> "1"^^<urn:t> <urn:g> .`)
	f.Fuzz(func(t *testing.T, line string) {
		if strings.ContainsAny(line, "\r\n\uFEFF") {
			t.Skip()
		}
		usual, usualErr := readAll("####\n"+line, syntax.NQuads, syntax.Options{})
		full, fullErr := readAll("####\n "+line, syntax.NQuads, syntax.Options{})
		if !slices.Equal(usual, full) || (usualErr == nil) != (fullErr == nil) {
			t.Fatalf("the shortcut gave %v, %v; the grammar %v, %v", usual, usualErr, full, fullErr)
		}
		for _, q := range usual {
			if err := lex.CheckTerm(q.Object); err != nil || !q.Valid() {
				t.Fatalf("read %s: %v", q, err)
			}
		}
	})
}
