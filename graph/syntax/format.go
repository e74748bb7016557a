// Package syntax reads and writes RDF 1.2 as N-Triples, N-Quads, Turtle, TriG and
// RDF/XML, and JSON-LD 1.1. All but the reading of JSON-LD is streamed.
//
// Call [Read] or [NewWriter]. [FormatOf] picks the format for a file's name.
//
// A term may be 64 MiB long as written, a line of N-Triples or N-Quads 128 MiB,
// and a JSON-LD document 256 MiB. Brackets or elements may nest 1,000 deep, and
// triple terms 64. Past a limit reading ends with an [*Error]. Nothing is ever
// fetched; see [Options.LoadContext].
package syntax

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Format is one of the RDF syntaxes.
type Format uint8

// The formats.
const (
	NTriples Format = iota + 1
	NQuads
	Turtle
	TriG
	RDFXML
	JSONLD
)

var formats = [...]struct {
	title             string
	extensions, names []string
}{
	NTriples: {"N-Triples", []string{"nt", "ntriples"}, []string{"n-triples", "application/n-triples"}},
	NQuads:   {"N-Quads", []string{"nq", "nquads"}, []string{"n-quads", "application/n-quads"}},
	Turtle:   {"Turtle", []string{"ttl", "turtle"}, []string{"text/turtle"}},
	TriG:     {"TriG", []string{"trig"}, []string{"application/trig"}},
	RDFXML:   {"RDF/XML", []string{"rdf", "xml", "owl", "rdfs"}, []string{"rdfxml", "rdf-xml", "rdf/xml", "application/rdf+xml"}},
	JSONLD:   {"JSON-LD", []string{"jsonld"}, []string{"json-ld", "application/ld+json"}},
}

// ParseFormat returns the format with an extension ("ttl"), a name ("Turtle")
// or a media type, in any case.
func ParseFormat(name string) (Format, error) {
	key := strings.ToLower(strings.TrimPrefix(name, "."))
	for f := NTriples; f <= JSONLD; f++ {
		if slices.Contains(formats[f].extensions, key) || slices.Contains(formats[f].names, key) {
			return f, nil
		}
	}
	return 0, fmt.Errorf("unknown RDF format %q: expected nt, nq, ttl, trig, rdf or jsonld", name)
}

// FormatOf returns the format that a file's extension stands for, in any case
// and with or without a final ".gz".
func FormatOf(fileName string) (Format, error) {
	f, err := ParseFormat(filepath.Ext(strings.TrimSuffix(strings.ToLower(fileName), ".gz")))
	if err != nil {
		return 0, fmt.Errorf("cannot tell the format of %s: expected a name ending in .nt, .nq, .ttl, .trig, .rdf or .jsonld", fileName)
	}
	return f, nil
}

// String returns the format's name as its specification spells it.
func (f Format) String() string {
	if f < NTriples || f > JSONLD {
		return fmt.Sprintf("Format(%d)", f)
	}
	return formats[f].title
}

// HasGraphs reports whether the format can name graphs.
func (f Format) HasGraphs() bool { return f == NQuads || f == TriG || f == JSONLD }
