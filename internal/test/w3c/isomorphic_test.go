package w3c

import (
	"strings"
	"testing"

	"github.com/base/base/graph/rdf"
)

// edges turns "ab bc" into triples; lower-case letters are blank nodes.
func edges(pairs string) (quads []rdf.Quad) {
	node := func(name string) rdf.Term {
		if name == strings.ToLower(name) {
			return rdf.Blank(name)
		}
		return rdf.IRI("urn:" + name)
	}
	for pair := range strings.FieldsSeq(pairs) {
		quads = append(quads, rdf.Quad{Subject: node(pair[:1]), Predicate: rdf.IRI("urn:p"), Object: node(pair[1:])})
	}
	return quads
}

func TestIsomorphic(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"", "", true},
		{"AB AB", "AB", true},
		{"AB", "BA", false},
		{"aA", "BA", false},
		{"ab bc", "yz xy", true},
		{"aa", "ab", false},
		{"ab cb", "ab ac", false},
		{"ab bc ca de ef fd", "xy yz zx uv vw wu", true},
		{"ab bc ca de ef fd", "ab bc cd de ef fa", false}, // every node looks alike
	} {
		if got := Isomorphic(edges(c.a), edges(c.b)); got != c.want {
			t.Errorf("%q and %q: got %t", c.a, c.b, got)
		}
	}
}
