package results

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/lex/xmlstream"
	"github.com/base/base/internal/text/textfile"
)

// maxSolutionBytes bounds the text of one solution, and of all that comes before the first.
const maxSolutionBytes = 2 * lex.MaxTermBytes

// Reader reads the answer of a SELECT or an ASK query.
type Reader struct {
	input *meter
	head
	decoder decoder
}

// head is what comes before the solutions.
type head struct {
	variables     []string
	columns       map[string]int
	isAsk, answer bool
}

func (h *head) declare(name string) error {
	if _, repeated := h.columns[name]; repeated || name == "" {
		return fmt.Errorf("expected the name of another variable, found %s", lex.Quote(name))
	}
	h.columns[name], h.variables = len(h.variables), append(h.variables, name)
	return nil
}

// bind puts a term in its variable's place.
func (h *head) bind(terms []rdf.Term, name string, term rdf.Term) error {
	column, declared := h.columns[name]
	if !declared {
		return fmt.Errorf("the variable %s is not in the head", lex.Quote(name))
	}
	terms[column] = term
	return nil
}

// decoder reads the parts of one document.
type decoder interface {
	start() error
	// row fills in the bound terms of the next solution, or returns [io.EOF] at the proper end.
	row(terms []rdf.Term) error
}

// NewReader reads as far as the first solution. It recognises a byte order mark
// and UTF-16. CSV keeps no kinds, so each of its fields but a blank node is read
// as a string, and an empty one as unbound. A [Table] cannot be read.
//
// One solution may take 128 MiB as written, and triple terms may nest 64 deep.
func NewReader(in io.Reader, f Format) (*Reader, error) {
	text, err := textfile.NewReader(in)
	if err != nil {
		return nil, err
	}
	r := &Reader{input: &meter{Reader: text}, head: head{columns: map[string]int{}}}
	switch f {
	case JSON:
		r.decoder = &jsonDecoder{head: &r.head, Decoder: json.NewDecoder(r.input)}
	case XML:
		r.decoder = &xmlDecoder{head: &r.head, Reader: xmlstream.NewReader(r.input)}
	case CSV:
		r.decoder = &csvDecoder{head: &r.head, records: csv.NewReader(r.input)}
	case TSV:
		r.decoder = &tsvDecoder{head: &r.head, lines: bufio.NewReader(r.input)}
	default:
		return nil, fmt.Errorf("cannot read results in the format %v: use json, xml, csv or tsv", f)
	}
	if err := r.decoder.start(); err != nil {
		return nil, readError(err)
	}
	return r, nil
}

// Variables returns the names of a SELECT's variables, without "?".
func (r *Reader) Variables() []string { return slices.Clone(r.variables) }

// Boolean returns the answer of an ASK, and whether that is what was read. CSV
// and TSV have no form for it.
func (r *Reader) Boolean() (answer, ok bool) { return r.answer, r.isAsk }

// Solutions yields the solutions not yet read, each as [Writer.Write] takes it
// and free to keep. An error is the last item; a document that is cut short is one.
func (r *Reader) Solutions() iter.Seq2[[]rdf.Term, error] {
	return func(yield func([]rdf.Term, error) bool) {
		for r.decoder != nil && !r.isAsk {
			terms := make([]rdf.Term, len(r.variables))
			r.input.count = 0
			if err := r.decoder.row(terms); err != nil {
				if r.decoder = nil; !errors.Is(err, io.EOF) {
					yield(nil, readError(err))
				}
			} else if !yield(terms, nil) {
				return
			}
		}
	}
}

func readError(err error) error {
	if fault, ok := errors.AsType[*lex.Error](err); ok {
		err = (*syntax.Error)(fault)
	}
	return fmt.Errorf("reading results: %w", err)
}

// meter fails once too much has been read since its count was reset.
type meter struct {
	io.Reader
	count int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.count > maxSolutionBytes {
		return 0, errors.New(lex.TooLong("solution", maxSolutionBytes))
	}
	n, err := m.Reader.Read(p)
	m.count += n
	return n, err
}

// literal makes a term of what the JSON and XML formats say of one.
func literal(text, datatype, language, directionName string) (rdf.Term, error) {
	direction, known := rdf.ParseDirection(directionName)
	switch {
	case directionName != "" && (!known || language == ""):
		return rdf.Term{}, fmt.Errorf("expected the direction ltr or rtl beside a language, found %s", lex.Quote(directionName))
	case language != "" && !lex.ValidLanguage(language):
		return rdf.Term{}, errors.New(lex.BadLanguage(language))
	case language != "":
		return rdf.DirLangString(text, language, direction), nil
	}
	return rdf.Typed(text, datatype), nil
}

var errBadTriple = errors.New("expected a subject, a predicate and an object that make a triple")

func triple(parts [3]rdf.Term) (t rdf.Term, err error) {
	if t = rdf.Triple(parts[0], parts[1], parts[2]); t.IsZero() {
		return t, errBadTriple
	}
	return t, nil
}
