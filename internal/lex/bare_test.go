package lex

import (
	"testing"

	"github.com/base/base/graph/rdf"
)

func TestStandsBareAgreesWithTheLexer(t *testing.T) {
	texts := []string{"true", "TRUE", "false", ""}
	for i := len(texts) - 1; len(texts[i]) < 5; i++ {
		for _, c := range "1.eE-+ " {
			texts = append(texts, texts[i]+string(c))
		}
	}
	for _, text := range texts {
		for _, datatype := range []string{rdf.XSDInteger, rdf.XSDDecimal, rdf.XSDDouble, rdf.XSDBoolean} {
			term, l := rdf.Typed(text, datatype), FromString(text, Turtle)
			if want := l.AtLiteral() && l.Literal() == term; StandsBare(term) != want {
				t.Errorf("%s: want %t", term, want)
			}
		}
	}
}
