package results

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/plain"
)

const (
	// sampleSize is how many bytes of cells a table holds back to choose its
	// column widths. The rows after those are written as they come.
	sampleSize = 256 << 10
	// widestPadding keeps one very long cell from widening every row.
	widestPadding = 72
	columnGap     = 2
)

type prefix struct{ name, namespace string }

// tableEncoder aligns solutions under their variables. No cell is cut.
type tableEncoder struct {
	prefixes []prefix // longest namespace first
	widths   []int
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
	e.widths = make([]int, len(variables))
	header := make([]string, len(variables))
	for i, name := range variables {
		header[i] = "?" + plain.Line(name)
	}
	e.hold(header)
	return dst, nil
}

func (e *tableEncoder) row(dst []byte, terms []rdf.Term) ([]byte, error) {
	cells := make([]string, len(terms))
	for i, t := range terms {
		if cells[i] = e.cell(t); !isPrintableASCII(cells[i]) && plain.HasControl(cells[i]) {
			cells[i] = plain.Line(cells[i])
		}
	}
	if e.heldSize < sampleSize {
		e.hold(cells)
		return dst, nil
	}
	return e.appendLine(e.end(dst), cells), nil
}

func (e *tableEncoder) hold(cells []string) {
	e.held = append(e.held, cells)
	e.heldSize++
	for i, cell := range cells {
		e.heldSize += len(cell) + columnGap
		if width := widthOf(cell); width <= widestPadding {
			e.widths[i] = max(e.widths[i], width)
		}
	}
}

// end writes the rows that were held back.
func (e *tableEncoder) end(dst []byte) []byte {
	for _, cells := range e.held {
		dst = e.appendLine(dst, cells)
	}
	e.held = nil
	return dst
}

func (e *tableEncoder) appendLine(dst []byte, cells []string) []byte {
	for i, cell := range cells {
		dst = append(dst, cell...)
		if i < len(cells)-1 {
			for range columnGap + max(0, e.widths[i]-widthOf(cell)) {
				dst = append(dst, ' ')
			}
		}
	}
	return append(bytes.TrimRight(dst, " "), '\n')
}

// cell shows a literal of an XSD datatype as its text alone, and any other term
// much as Turtle does.
func (e *tableEncoder) cell(t rdf.Term) string {
	switch {
	case t.Kind() == rdf.KindIRI:
		return e.shorten(t.Value())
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
		if local, ok := strings.CutPrefix(iri, p.namespace); ok && isLocalName(local) {
			return p.name + ":" + local
		}
	}
	return rdf.IRI(iri).String()
}

func isLocalName(name string) bool {
	return !strings.HasPrefix(name, "-") && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	})
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

func widthOf(text string) int {
	if isPrintableASCII(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}
