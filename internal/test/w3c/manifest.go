// Package w3c serves the tests that run the W3C's RDF and SPARQL suites.
//
// [Manifest] lists a suite's tests, and [Isomorphic] compares what they give
// with what they should. Every file has the IRI at which the W3C publishes it.
package w3c

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/test/testenv"
)

// The namespaces of the manifests.
const (
	MF = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#"
	QT = "http://www.w3.org/2001/sw/DataAccess/tests/test-query#"
	UT = "http://www.w3.org/2009/sparql/tests/test-update#"
)

// site is the IRI of the top folder of the suites.
const site = "https://w3c.github.io/rdf-tests/"

// Test is an entry of a manifest.
type Test struct {
	Node
	// Name is the manifest's folder and the end of the test's IRI.
	Name string
	// Type is the end of the IRI of the test's class, such as "QueryEvaluationTest".
	Type           string
	Action, Result Node
}

// Manifest returns the tests of a manifest, given by its path from the top of
// the suites, and of the manifests that it includes.
func Manifest(t testing.TB, file string) []Test {
	t.Helper()
	var tests []Test
	for _, manifest := range NewGraph(Quads(t, site+file)).Instances(MF + "Manifest") {
		for _, entry := range manifest.Get(MF + "entries").List() {
			tests = append(tests, Test{
				Node:   entry,
				Name:   path.Base(path.Dir(file)) + "/" + localName(entry.Value()),
				Type:   localName(entry.Get(rdf.RDFType).Value()),
				Action: entry.Get(MF + "action"),
				Result: entry.Get(MF + "result"),
			})
		}
		for _, included := range manifest.Get(MF + "include").List() {
			tests = append(tests, Manifest(t, strings.TrimPrefix(included.Value(), site))...)
		}
	}
	if len(tests) == 0 {
		t.Fatalf("%s lists no tests", file)
	}
	return tests
}

func localName(iri string) string { return iri[strings.LastIndexAny(iri, "#/")+1:] }

// Path returns where the file with an IRI is: in the clone of w3c/rdf-tests that
// BASE_RDF_TESTS names, or else in the shared test data.
func Path(t testing.TB, iri string) string {
	t.Helper()
	root := os.Getenv("BASE_RDF_TESTS")
	if root == "" {
		root = testenv.Shared(t, "w3c")
	}
	return filepath.Join(root, filepath.FromSlash(strings.TrimPrefix(iri, site)))
}

// File returns the content of the file with an IRI.
func File(t testing.TB, iri string) []byte {
	t.Helper()
	data, err := os.ReadFile(Path(t, iri))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Quads parses the file with an IRI, which is also its base.
func Quads(t testing.TB, iri string) []rdf.Quad {
	t.Helper()
	format, err := syntax.FormatOf(iri)
	if err != nil {
		t.Fatal(err)
	}
	var quads []rdf.Quad
	for q, err := range syntax.Read(bytes.NewReader(File(t, iri)), format, syntax.Options{Name: iri, Base: iri}) {
		if err != nil {
			t.Fatal(err)
		}
		quads = append(quads, q)
	}
	return quads
}
