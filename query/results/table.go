package results

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/text/plain"
)

// sampleSize is about how many bytes of cells a table holds back to choose its
// column widths. The rows after those are written as they come.
const sampleSize = 256 << 10

type prefix struct{ name, namespace string }

// tableEncoder aligns solutions under their variables. No cell is cut.
type tableEncoder struct {
	prefixes []prefix // longest namespace first
	columns  plain.Columns
	held     [][]string
	heldSize int
}

func newTableEncoder(prefixes map[string]string) *tableEncoder {
	e := new(tableEncoder)
	for _, name := range slices.Sorted(maps.Keys(prefixes)) {
		e.prefixes = append(e.prefixes, prefix{name, prefixes[name]})
	}
	slices.SortStableFunc(e.prefixes, func(a, b prefix) int { return cmp.Compare(len(b.namespace), len(a.namespace)) })
	return e
}

func (e *tableEncoder) start(dst []byte, variables []string) ([]byte, error) {
	header := make([]string, len(variables))
	for i, name := range variables {
		header[i] = "?" + name
	}
	e.hold(header)
	return dst, nil
}

func (e *tableEncoder) row(dst []byte, terms []rdf.Term) ([]byte, error) {
	cells := make([]string, len(terms))
	for i, t := range terms {
		cells[i] = plain.OneLine(e.cell(t))
	}
	if e.heldSize < sampleSize {
		e.hold(cells)
		return dst, nil
	}
	return e.columns.AppendRow(e.end(dst), cells), nil
}

func (e *tableEncoder) hold(cells []string) {
	e.columns.Fit(cells)
	e.held = append(e.held, cells)
	e.heldSize += 1 + len(cells) // so that empty rows count too
	for _, cell := range cells {
		e.heldSize += len(cell)
	}
}

// end writes the rows that were held back.
func (e *tableEncoder) end(dst []byte) []byte {
	for _, cells := range e.held {
		dst = e.columns.AppendRow(dst, cells)
	}
	e.held = nil
	return dst
}

// cell shows a literal of an XSD datatype as its text alone, and any other term
// much as Turtle does.
func (e *tableEncoder) cell(t rdf.Term) string {
	switch {
	case t.Kind() == rdf.KindIRI:
		return e.shorten(t.Value())
	case t.Kind() == rdf.KindTriple:
		s, p, o := t.Triple()
		object := e.cell(o)
		if o.Datatype() == rdf.XSDString {
			object = o.String()
		}
		return "<<( " + e.cell(s) + " " + e.cell(p) + " " + object + " )>>"
	case t.Kind() != rdf.KindLiteral || t.Language() != "" || strings.TrimSpace(t.Value()) == "":
		return t.String()
	case strings.HasPrefix(t.Datatype(), rdf.XSDNamespace):
		return t.Value()
	}
	return rdf.String(t.Value()).String() + "^^" + e.shorten(t.Datatype())
}

// shorten returns a prefixed name that can be pasted into a query, or else the IRI.
func (e *tableEncoder) shorten(iri string) string {
	for _, p := range e.prefixes {
		if local, ok := strings.CutPrefix(iri, p.namespace); ok && lex.ValidLocalName(local) {
			return p.name + ":" + local
		}
	}
	return rdf.IRI(iri).String()
}
