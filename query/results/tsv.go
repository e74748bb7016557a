package results

import (
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
)

// tsvEncoder writes the SPARQL Query Results TSV Format.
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
		if lex.StandsBare(t) {
			dst = append(dst, t.Value()...)
		} else {
			dst = t.Append(dst)
		}
	}
	return append(dst, '\n'), nil
}

func (tsvEncoder) end(dst []byte) []byte { return dst }
