package syntax

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
)

// Writer writes quads as a stream. What it writes reads back equal, except that
// JSON-LD is read with its language tags in lower case.
type Writer struct {
	out    *bufio.Writer
	format Format
	layout layout
	closed bool
}

// layout appends the text of one document.
type layout interface {
	// check says what the format cannot hold of a quad that N-Quads can.
	check(rdf.Quad) error
	appendQuad(dst []byte, q rdf.Quad) []byte
	appendEnd(dst []byte) []byte
}

// NewWriter returns a writer of any format. Turtle, TriG and RDF/XML shorten IRIs
// by prefixes, a map from names without the colon to namespaces. They and JSON-LD
// group neighbouring quads that share a graph or a subject.
func NewWriter(w io.Writer, f Format, prefixes map[string]string) (*Writer, error) {
	writer := &Writer{out: bufio.NewWriterSize(w, 64<<10), format: f}
	switch f {
	case NTriples, NQuads:
		writer.layout = lineLayout{}
		return writer, nil
	case Turtle, TriG:
		writer.layout = &turtleLayout{prefixes: sortedPrefixes(prefixes)}
	case RDFXML:
		writer.layout = newRDFXMLLayout(prefixes)
	case JSONLD:
		writer.layout = new(jsonldLayout)
	default:
		return nil, fmt.Errorf("cannot write %s", f)
	}
	if err := lex.CheckPrefixes(prefixes); err != nil {
		return nil, err
	}
	return writer, nil
}

// Write writes a quad. It refuses one that would not read back, such as a quad
// with a relative IRI, or in a named graph when the format has none; the writer
// is still usable after that.
func (w *Writer) Write(q rdf.Quad) error {
	if err := w.check(q); err != nil {
		return fmt.Errorf("cannot write %s: %w", lex.Quote(q.String()), err)
	}
	_, err := w.out.Write(w.layout.appendQuad(w.out.AvailableBuffer(), q))
	return err
}

func (w *Writer) check(q rdf.Quad) error {
	switch {
	case w.closed:
		return errors.New("the writer is closed")
	case !q.Valid():
		return errors.New("RDF does not allow these terms in these places")
	case !q.Graph.IsZero() && !w.format.HasGraphs():
		return fmt.Errorf("%s has no named graphs; use N-Quads or TriG", w.format)
	}
	for _, t := range [...]rdf.Term{q.Subject, q.Predicate, q.Object, q.Graph} {
		if err := lex.CheckTerm(t); err != nil {
			return err
		}
	}
	if err := w.layout.check(q); err != nil {
		return fmt.Errorf("%s %w; use N-Quads", w.format, err)
	}
	return nil
}

// Close ends the document and flushes it. It does not close the [io.Writer].
func (w *Writer) Close() error {
	if !w.closed {
		if _, err := w.out.Write(w.layout.appendEnd(nil)); err != nil {
			return err
		}
	}
	w.closed = true
	return w.out.Flush()
}

// lineLayout is N-Triples or N-Quads.
type lineLayout struct{}

func (lineLayout) check(rdf.Quad) error                     { return nil }
func (lineLayout) appendQuad(dst []byte, q rdf.Quad) []byte { return append(q.Append(dst), '\n') }
func (lineLayout) appendEnd(dst []byte) []byte              { return dst }
