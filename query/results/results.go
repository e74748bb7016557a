// Package results writes and reads the answers of SELECT and ASK queries in the
// four W3C formats. It also writes a table for people.
//
// For solutions, call [NewWriter], then Write for each, then Close. For ASK,
// call [WriteBoolean]. To read either, call [NewReader]. Memory
// use does not grow with the number of solutions.
package results

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
)

// Format is a way to write results.
type Format uint8

// The formats. All but CSV and Table keep every term exactly.
const (
	// Table is aligned text that is safe to print on a terminal. Its layout may change.
	Table Format = iota
	JSON
	XML
	CSV
	TSV
)

var formatNames = [...]string{"table", "json", "xml", "csv", "tsv"}

// ParseFormat returns the format with a name such as "json", in any case.
func ParseFormat(name string) (Format, error) {
	for f, known := range formatNames {
		if strings.EqualFold(name, known) {
			return Format(f), nil
		}
	}
	return 0, fmt.Errorf("unknown result format %q: use one of %s", name, strings.Join(formatNames[:], ", "))
}

// String returns the name that [ParseFormat] reads.
func (f Format) String() string {
	if int(f) < len(formatNames) {
		return formatNames[f]
	}
	return "Format(" + strconv.Itoa(int(f)) + ")"
}

func (f Format) unknown() error { return fmt.Errorf("unknown result format %v", f) }

// encoder appends the parts of one document to a buffer.
type encoder interface {
	start(dst []byte, variables []string) ([]byte, error)
	row(dst []byte, terms []rdf.Term) ([]byte, error)
	end(dst []byte) []byte
}

// flushSize is how much output a Writer gathers before it writes.
const flushSize = 64 << 10

var errClosed = errors.New("the result writer is closed")

// Writer writes a sequence of solutions. It buffers its output, and after an
// error it does nothing but return that error.
type Writer struct {
	out     io.Writer
	encoder encoder
	columns int
	buffer  []byte
	err     error
}

// NewWriter starts the results for variables, which are named without "?".
// Prefixes map names to namespaces; only a [Table] uses them, to shorten IRIs.
func NewWriter(out io.Writer, f Format, variables []string, prefixes map[string]string) (*Writer, error) {
	for _, name := range variables {
		if !lex.ValidVariable(name) {
			return nil, fmt.Errorf("%s is not a variable's name: give it as SPARQL does, without the '?'", lex.Quote(name))
		}
	}
	w := &Writer{out: out, columns: len(variables)}
	switch f {
	case Table:
		w.encoder = newTableEncoder(prefixes)
	case JSON:
		w.encoder = new(jsonEncoder)
	case XML:
		w.encoder = new(xmlEncoder)
	case CSV:
		w.encoder = csvEncoder{}
	case TSV:
		w.encoder = tsvEncoder{}
	default:
		return nil, f.unknown()
	}
	if w.buffer, w.err = w.encoder.start(nil, variables); w.err != nil {
		return nil, w.err
	}
	return w, nil
}

// Write adds a solution: a term for each variable, in order, and the zero Term
// for one that is unbound. It does not keep the slice.
func (w *Writer) Write(terms []rdf.Term) error {
	if w.err != nil {
		return w.err
	}
	if len(terms) != w.columns {
		w.err = fmt.Errorf("a solution has %d terms for %d variables", len(terms), w.columns)
		return w.err
	}
	if w.buffer, w.err = w.encoder.row(w.buffer, terms); w.err == nil && len(w.buffer) >= flushSize {
		_, w.err = w.out.Write(w.buffer)
		w.buffer = w.buffer[:0]
	}
	return w.err
}

// Close ends the document and writes what is buffered. It does not close the
// underlying writer. If the query failed, leave Close out, so that the output
// does not look complete.
func (w *Writer) Close() error {
	if w.err != nil {
		return w.err
	}
	_, err := w.out.Write(w.encoder.end(w.buffer))
	w.buffer, w.err = nil, errClosed
	return err
}

// WriteBoolean writes the answer of an ASK query. CSV and TSV have no standard
// form for it, so like Table they get one line, "true" or "false".
func WriteBoolean(out io.Writer, f Format, answer bool) error {
	text := strconv.FormatBool(answer)
	switch f {
	case JSON:
		text = `{"head":{},"boolean":` + text + "}\n"
	case XML:
		text = xmlStart + "<head/>\n<boolean>" + text + "</boolean>\n</sparql>\n"
	case CSV:
		text += "\r\n"
	case TSV, Table:
		text += "\n"
	default:
		return f.unknown()
	}
	_, err := io.WriteString(out, text)
	return err
}
