package syntax_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"testing/fstest"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
)

func ExampleRead() {
	document := strings.NewReader(`<tea> <price> 03.50 ; <name> "thé"@fr .`)
	for quad, err := range syntax.Read(document, syntax.Turtle, syntax.Options{Base: "http://example.org/"}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(quad)
	}
	// Output:
	// <http://example.org/tea> <http://example.org/price> "03.50"^^<http://www.w3.org/2001/XMLSchema#decimal> .
	// <http://example.org/tea> <http://example.org/name> "thé"@fr .
}

func ExampleRead_badLines() {
	document := strings.NewReader("<urn:tea> <urn:name> tea .\n<urn:tea> <urn:name> \"tea\" .\n")
	options := syntax.Options{OnBadLine: func(e *syntax.Error) { fmt.Println("skipped line", e.Line) }}
	for quad, err := range syntax.Read(document, syntax.NQuads, options) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(quad)
	}
	// Output:
	// skipped line 1
	// <urn:tea> <urn:name> "tea" .
}

func ExampleNewWriter() {
	const shop = "http://example.org/"
	w, err := syntax.NewWriter(os.Stdout, syntax.TriG, map[string]string{"shop": shop})
	if err != nil {
		log.Fatal(err)
	}
	tea, stock := rdf.IRI(shop+"tea"), rdf.IRI(shop+"stock")
	for _, quad := range []rdf.Quad{
		{Subject: tea, Predicate: rdf.IRI(rdf.RDFType), Object: rdf.IRI(shop + "Drink"), Graph: stock},
		{Subject: tea, Predicate: rdf.IRI(shop + "grams"), Object: rdf.Integer(100), Graph: stock},
		{Subject: tea, Predicate: rdf.IRI(shop + "grams"), Object: rdf.Integer(250), Graph: stock},
	} {
		if err := w.Write(quad); err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// @prefix shop: <http://example.org/> .
	//
	// shop:stock {
	//     shop:tea a shop:Drink ;
	//         shop:grams 100, 250 .
	// }
}

func ExampleNewWriter_rdfxml() {
	w, err := syntax.NewWriter(os.Stdout, syntax.RDFXML, map[string]string{"ex": "http://example.org/"})
	if err != nil {
		log.Fatal(err)
	}
	err = w.Write(rdf.Quad{Subject: rdf.IRI("urn:tea"), Predicate: rdf.IRI("http://example.org/name"), Object: rdf.LangString("thé", "fr")})
	if err := errors.Join(err, w.Close()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// <?xml version="1.0" encoding="UTF-8"?>
	// <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:ex="http://example.org/">
	//   <rdf:Description rdf:about="urn:tea">
	//     <ex:name xml:lang="fr">thé</ex:name>
	//   </rdf:Description>
	// </rdf:RDF>
}

func ExampleRead_jsonld() {
	contexts := fstest.MapFS{"shop.jsonld": {Data: []byte(`{"@context": {"name": "http://example.org/name"}}`)}}
	options := syntax.Options{LoadContext: func(iri string) (io.ReadCloser, error) {
		return contexts.Open(strings.TrimPrefix(iri, "http://example.org/"))
	}}
	document := `{"@context": "http://example.org/shop.jsonld", "@id": "urn:tea", "name": "Tea"}`
	for quad, err := range syntax.Read(strings.NewReader(document), syntax.JSONLD, options) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(quad)
	}
	// Output: <urn:tea> <http://example.org/name> "Tea" .
}
