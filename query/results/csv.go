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
