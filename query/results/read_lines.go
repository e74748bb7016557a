package results

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/text/textfile"
)

var errNoHeader = errors.New("expected a line of variables, found the end of the input")

type csvDecoder struct {
	*head
	records *csv.Reader
}

func (d *csvDecoder) start() error {
	names, err := d.records.Read()
	if errors.Is(err, io.EOF) {
		return errNoHeader
	}
	for _, name := range names {
		if !lex.ValidVariable(name) {
			err = cmp.Or(err, fmt.Errorf("expected the names of variables with commas between them, found %s", lex.Quote(name)))
		}
		err = cmp.Or(err, d.declare(name))
	}
	return err
}

func (d *csvDecoder) row(terms []rdf.Term) error {
	fields, err := d.records.Read()
	if err != nil {
		return err
	}
	for i, field := range fields {
		if label, ok := strings.CutPrefix(field, "_:"); ok && lex.ValidLabel(label) {
			terms[i] = rdf.Blank(label)
		} else if !utf8.ValidString(field) {
			line, _ := d.records.FieldPos(i)
			return fmt.Errorf("line %d: %w", line, textfile.ErrNotText)
		} else if field != "" {
			terms[i] = rdf.String(field)
		}
	}
	return nil
}

type tsvDecoder struct {
	*head
	lines  *bufio.Reader
	number int
}

func (d *tsvDecoder) line() (string, error) {
	line, err := d.lines.ReadString('\n')
	if d.number++; errors.Is(err, io.EOF) && line != "" {
		err = nil
	}
	return strings.TrimRight(line, "\r\n"), err
}

func (d *tsvDecoder) start() error {
	line, err := d.line()
	if errors.Is(err, io.EOF) {
		return errNoHeader
	}
	for field := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '\t' }) {
		name, ok := strings.CutPrefix(strings.TrimSpace(field), "?")
		if !ok || !lex.ValidVariable(name) {
			err = cmp.Or(err, fmt.Errorf("expected variables such as ?name with tabs between them, found %s", lex.Quote(field)))
		}
		err = cmp.Or(err, d.declare(name))
	}
	return err
}

func (d *tsvDecoder) row(terms []rdf.Term) error {
	line, err := d.line()
	for err == nil && line == "" && len(terms) > 1 { // with one variable it is a solution
		line, err = d.line()
	}
	if err != nil || line == "" {
		return err
	}
	if fields := strings.Count(line, "\t") + 1; fields != len(terms) {
		return fmt.Errorf("line %d has %d fields for %d variables", d.number, fields, len(terms))
	}
	for i, field := range strings.Split(line, "\t") {
		l := lex.FromString(field, lex.Turtle)
		if l.Lenient = true; strings.TrimSpace(field) != "" {
			terms[i] = tsvTerm(l)
		}
		if l.Token.Kind != lex.EOF {
			l.Expected("a tab or the end of the line")
		}
		if fault, ok := errors.AsType[*lex.Error](l.Err()); ok {
			return fmt.Errorf("line %d, field %d: %s", d.number, i+1, fault.Message)
		}
	}
	return nil
}

func tsvTerm(l *lex.Lexer) (t rdf.Term) {
	switch {
	case l.AtLiteral():
		return l.Literal()
	case l.AtIRI() || l.AtTypeKeyword():
		return l.Predicate()
	case l.Token.Kind == lex.BlankLabel:
		defer l.Next()
		return rdf.Blank(l.Token.Text)
	case l.Is("<<("):
		if l.OpenTriple(); l.Err() == nil {
			t = l.CloseTriple(tsvTerm(l), tsvTerm(l), tsvTerm(l))
		}
		if t.IsZero() {
			l.Fail("%s", errBadTriple)
		}
	default:
		l.Expected("a term as Turtle writes it")
	}
	return t
}
