package results

import (
	"strings"

	"github.com/base/base/graph/rdf"
)

// csvEncoder writes the SPARQL Query Results CSV Format.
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
		} else if t.Kind() == rdf.KindTriple {
			text = csvTriple(t)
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

// csvTriple writes the parts as bare as other terms, but for a literal, which is quoted.
func csvTriple(triple rdf.Term) string {
	s, p, o := triple.Triple()
	text := "<<( "
	for _, part := range [...]rdf.Term{s, p, o} {
		switch part.Kind() {
		case rdf.KindTriple:
			text += csvTriple(part)
		case rdf.KindLiteral:
			text += `"` + strings.ReplaceAll(part.Value(), `"`, `""`) + `"`
		case rdf.KindBlank:
			text += part.String()
		default:
			text += part.Value()
		}
		text += " "
	}
	return text + ")>>"
}
