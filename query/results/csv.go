package results

import (
	"strings"

	"github.com/base/base/graph/rdf"
)

// csvEncoder writes the SPARQL 1.1 Query Results CSV Format.
type csvEncoder struct{}

func (e csvEncoder) start(dst []byte, variables []string) ([]byte, error) {
	names := make([]rdf.Term, len(variables))
	for i, name := range variables {
		names[i] = rdf.String(name)
	}
	return e.row(dst, names)
}

func (csvEncoder) row(dst []byte, terms []rdf.Term) ([]byte, error) {
	for i, t := range terms {
		if i > 0 {
			dst = append(dst, ',')
		}
		text := t.Value()
		if t.Kind() == rdf.KindBlank {
			text = "_:" + text
		}
		// A lone empty field is quoted, since most readers skip an empty line.
		if ordinaryPrefix(text, inCSV) < len(text) || text == "" && len(terms) == 1 {
			dst = append(append(append(dst, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
		} else {
			dst = append(dst, text...)
		}
	}
	return append(dst, "\r\n"...), nil
}

func (csvEncoder) end(dst []byte) []byte { return dst }

// tsvEncoder writes the SPARQL 1.1 Query Results TSV Format.
type tsvEncoder struct{}

func (tsvEncoder) start(dst []byte, variables []string) ([]byte, error) {
	if len(variables) > 0 {
		dst = append(dst, "?"+strings.Join(variables, "\t?")...)
	}
	return append(dst, '\n'), nil
}

func (tsvEncoder) row(dst []byte, terms []rdf.Term) ([]byte, error) {
	for i, t := range terms {
		if i > 0 {
			dst = append(dst, '\t')
		}
		if standsBare(t) {
			dst = append(dst, t.Value()...)
		} else {
			dst = t.Append(dst)
		}
	}
	return append(dst, '\n'), nil
}

func (tsvEncoder) end(dst []byte) []byte { return dst }

// standsBare reports whether Turtle reads t's text, without quotes, back as t.
func standsBare(t rdf.Term) bool {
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
