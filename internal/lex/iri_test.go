package lex

import (
	"strings"
	"testing"
)

// The W3C Turtle suite has the examples of RFC 3986; these are bases it lacks.
func TestResolve(t *testing.T) {
	for _, c := range [][3]string{
		{"http://a", "b", "http://a/b"},
		{"http://a?q#f", "", "http://a?q"},
		{"http://a/b?q", "?", "http://a/b?"},
		{"file:///a/b", "../../../c", "file:///c"},
		{"urn:a:b", "#c", "urn:a:b#c"},
		{"urn:a", "./../b", "urn:b"},
		{"http://a/b", "X://c/./d", "X://c/./d"},
		{"", "b", "b"},
	} {
		if got := Resolve(c[0], c[1]); got != c[2] {
			t.Errorf("%q against %q: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestFileIRI(t *testing.T) {
	iri, err := FileIRI("my café #1 100%.ttl")
	if err != nil || !ValidIRI(iri) || !strings.HasPrefix(iri, "file:///") || !strings.HasSuffix(iri, "/my%20café%20%231%20100%25.ttl") {
		t.Errorf("got %s, %v", iri, err)
	}
}
