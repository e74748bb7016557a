package syntax_test

import (
	"strings"
	"testing"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/test/w3c"
)

func TestRead_TakesIllFormedTermsOnlyWhenLenient(t *testing.T) {
	for object, attributes := range map[string]string{
		`"x"@badlanguagetag`:               `xml:lang="badlanguagetag"`,
		`"x"@en-a`:                         `xml:lang="en-a"`,
		`<http://a:80x/>`:                  `rdf:resource="http://a:80x/"`,
		`<http://[::1]:x>`:                 `rdf:resource="http://[::1]:x"`,
		`"x"^^<` + rdf.RDFLangString + `>`: `rdf:datatype="` + rdf.RDFLangString + `"`,
	} {
		line := "<urn:s> <urn:p> " + object + " ."
		for format, text := range map[syntax.Format]string{syntax.NQuads: line, syntax.Turtle: line, syntax.RDFXML: rdfOpen + "<T><p " + attributes + "/></T></rdf:RDF>"} {
			_, strictErr := readAll(text, format, syntax.Options{})
			if _, err := readAll(text, format, syntax.Options{Lenient: true}); err != nil || strictErr == nil {
				t.Errorf("%s: got %v, and when lenient %v", text, strictErr, err)
			}
		}
	}
	mustRead(t, `<urn:s> <urn:p> "x"@zh-Hant-TW-u-co-x-a, "x"@i-klingon, "x"@de-1901, "x"@es-419, <http://u:p@[::1]:80?a:b>, <http://a:/b:c>, <urn:a://b:c> .`, syntax.Turtle)
}

func TestRDFXML_TakesFifthEditionNames(t *testing.T) {
	quads := mustRead(t, rdfOpen+`<rdf:Description xmlns:ǅ="urn:" ǅ:À2ኣ="À'ኣ"><😀>é</😀></rdf:Description></rdf:RDF>`, syntax.RDFXML)
	if got := w3c.Text(quads); got != "_:anon1 <urn:À2ኣ> \"À'ኣ\" .\n_:anon1 <urn:😀> \"é\" .\n" {
		t.Errorf("got %s", got)
	}
	if _, err := readAll(rdfOpen+`<a×b/></rdf:RDF>`, syntax.RDFXML, syntax.Options{}); err == nil || !strings.Contains(err.Error(), "'a×b'") {
		t.Errorf("got %v", err)
	}
}

func TestRead_BoundsTheNestingOfTripleTerms(t *testing.T) {
	for depth, fits := range map[int]bool{64: true, 65: false} {
		line := "<urn:s> <urn:p> " + strings.Repeat("<<( <urn:s> <urn:p> ", depth) + "<urn:o>" + strings.Repeat(" )>>", depth) + " ."
		xml := rdfOpen + strings.Repeat(`<rdf:Description><p rdf:version="1.2" rdf:parseType="Triple">`, depth) + "<T/>" + strings.Repeat("</p></rdf:Description>", depth) + "</rdf:RDF>"
		for format, text := range map[syntax.Format]string{syntax.NTriples: line, syntax.Turtle: line, syntax.RDFXML: xml} {
			if _, err := readAll(text, format, syntax.Options{}); fits != (err == nil) || !fits && !strings.Contains(err.Error(), "64 levels") {
				t.Errorf("%s, %d deep: %v", format, depth, err)
			}
		}
	}
}
