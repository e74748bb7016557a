// Package conformance has only tests. They run the W3C's SPARQL suites through
// the public API, each against a store on disk. BASE_RDF_TESTS may name a clone
// of w3c/rdf-tests to run.
package conformance
