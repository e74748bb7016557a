package syntax

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/text/textfile"
)

// Options adjust [Read]. The zero value is fine.
type Options struct {
	// Name names the input in errors.
	Name string
	// Base resolves relative IRIs. Without it, or a base in the document, they
	// are errors. N-Triples and N-Quads never allow them.
	Base string
	// Graph receives the triples that the document puts in no named graph.
	Graph rdf.Term
	// OnBadLine, if set, is told of each faulty line of N-Triples or N-Quads,
	// and reading goes on. The other formats always stop at a fault.
	OnBadLine func(*Error)
	// Lenient takes terms that a grammar allows and RDF does not, such as a
	// language tag that is not well-formed or an IRI with a bad port. A store may
	// hold them, so set it to read back what was written from one.
	Lenient bool
	// OnSkipped, if set, is told of what a specification says to pass over in
	// silence, such as a key of JSON-LD that no context defines.
	OnSkipped func(what string)
	// LoadContext, if set, opens a context that JSON-LD names by its IRI. Without
	// it such a document fails with [ErrContext].
	LoadContext func(iri string) (io.ReadCloser, error)
}

func (o *Options) skipped(format string, args ...any) {
	if o.OnSkipped != nil {
		o.OnSkipped(fmt.Sprintf(format, args...))
	}
}

// ErrContext refuses a context of JSON-LD that is not in the document itself.
var ErrContext = errors.New("a context outside the document is not fetched")

// errStopped ends a parser whose caller has left the loop.
var errStopped = errors.New("stopped by the caller")

// Read streams the quads of a document. It recognises gzip, a byte order mark
// and UTF-16 by the first bytes.
//
// An error ends the sequence; a fault at a place in the text is an [*Error]. Blank node
// labels have meaning within the document only. Terms stay valid, but may share
// memory with the text around them: clone the strings of a few that are kept
// from a large document.
func Read(r io.Reader, f Format, o Options) iter.Seq2[rdf.Quad, error] {
	return func(yield func(rdf.Quad, error) bool) {
		var fault *lex.Error
		switch err := read(r, f, o, yield); {
		case err == nil || errors.Is(err, errStopped):
		case errors.As(err, &fault):
			fault.Name = o.Name
			yield(rdf.Quad{}, (*Error)(fault))
		case o.Name != "":
			yield(rdf.Quad{}, fmt.Errorf("%s: %w", o.Name, err))
		default:
			yield(rdf.Quad{}, err)
		}
	}
}

// sink takes a quad and a nil error, and reports whether it wants more.
type sink = func(rdf.Quad, error) bool

func read(r io.Reader, f Format, o Options, yield sink) error {
	if err := lex.CheckBase(o.Base); err != nil {
		return err
	}
	if kind := o.Graph.Kind(); kind > rdf.KindBlank || kind == rdf.KindIRI && !lex.ValidIRI(o.Graph.Value()) {
		return fmt.Errorf("the graph name %s is not an absolute IRI", lex.Quote(o.Graph.Value()))
	}
	text, err := decompress(r)
	if err == nil {
		text, err = textfile.NewReader(text)
	}
	if err != nil {
		return err
	}
	switch f {
	case NTriples, NQuads:
		return readLines(text, f, o, yield)
	case Turtle, TriG:
		return readTurtle(text, f, o, yield)
	case RDFXML:
		return readRDFXML(text, o, yield)
	case JSONLD:
		return readJSONLD(text, o, yield)
	}
	return fmt.Errorf("cannot read %s", f)
}

func decompress(r io.Reader) (io.Reader, error) {
	const gzipMagic = "\x1f\x8b"
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(len(gzipMagic))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if string(head) != gzipMagic {
		return buffered, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	return gzipReader{unzipped}, explainGzip(err)
}

// gzipReader says that a fault is the archive's, which "unexpected EOF" does not.
type gzipReader struct{ io.Reader }

func (r gzipReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	return n, explainGzip(err)
}

func explainGzip(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the gzip data is cut short: %w", err)
	}
	return err
}
