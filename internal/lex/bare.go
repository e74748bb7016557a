package lex

import (
	"strings"

	"github.com/base/base/graph/rdf"
)

// StandsBare reports whether Turtle reads t's text, without quotes, back as t.
func StandsBare(t rdf.Term) bool {
	text := t.Value()
	switch t.Datatype() {
	case rdf.XSDBoolean:
		return text == "true" || text == "false"
	case rdf.XSDInteger:
		return isDigits(unsigned(text))
	case rdf.XSDDecimal:
		whole, fraction, _ := strings.Cut(unsigned(text), ".")
		return isDigits(fraction) && isDigits(whole+fraction)
	case rdf.XSDDouble:
		mantissa, exponent, _ := strings.Cut(strings.ToLower(unsigned(text)), "e")
		return isDigits(strings.Replace(mantissa, ".", "", 1)) && isDigits(unsigned(exponent))
	}
	return false
}

func unsigned(text string) string {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
