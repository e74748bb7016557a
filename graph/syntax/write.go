package syntax

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
)

// Writer writes quads as a stream. What it writes reads back equal.
type Writer struct {
	out    *bufio.Writer
	format Format
	turtle *turtleLayout // nil for the line formats
	closed bool
}

// NewWriter returns a writer of N-Triples, N-Quads, Turtle or TriG. The last two
// shorten IRIs by prefixes, a map from names without the colon to namespaces,
// and group neighbouring quads that share a graph, a subject or a predicate.
func NewWriter(w io.Writer, f Format, prefixes map[string]string) (*Writer, error) {
	writer := &Writer{out: bufio.NewWriterSize(w, 64<<10), format: f}
	switch f {
	case NTriples, NQuads:
		return writer, nil
	case Turtle, TriG:
		var err error
		if writer.turtle, err = newTurtleLayout(prefixes); err != nil {
			return nil, err
		}
		return writer, nil
	default:
		return nil, fmt.Errorf("cannot write %s: choose N-Triples, N-Quads, Turtle or TriG", f)
	}
}

// Write writes a quad. It refuses one that would not read back, such as a quad
// with a relative IRI, or in a named graph when the format has none; the writer
// is still usable after that.
func (w *Writer) Write(q rdf.Quad) error {
	if err := w.check(q); err != nil {
		return fmt.Errorf("cannot write %s: %w", lex.Quote(q.String()), err)
	}
	text := w.out.AvailableBuffer()
	if w.turtle != nil {
		text = w.turtle.appendQuad(text, q)
	} else {
		text = append(q.Append(text), '\n')
	}
	_, err := w.out.Write(text)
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
		if w.turtle != nil && (t.Kind() == rdf.KindIRI && !lex.IRICharacters(t.Value()) || !lex.IRICharacters(t.Datatype())) {
			return fmt.Errorf("%s cannot hold an IRI with a space, a quote or a brace; use N-Quads", w.format)
		}
	}
	return nil
}

// Close ends the document and flushes it. It does not close the [io.Writer].
func (w *Writer) Close() error {
	if w.turtle != nil && !w.closed {
		if _, err := w.out.Write(w.turtle.appendEnd(nil)); err != nil {
			return err
		}
	}
	w.closed = true
	return w.out.Flush()
}
