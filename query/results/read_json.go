package results

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
)

// jsonDecoder streams the bindings if the head comes before them, and otherwise holds them.
type jsonDecoder struct {
	*head
	*json.Decoder
	sawHead, sawResults bool
	streaming           bool
	held                []map[string]jsonTerm
}

type jsonTerm struct {
	Type      string          `json:"type"`
	Value     json.RawMessage `json:"value"`
	Datatype  string          `json:"datatype"`
	Language  string          `json:"xml:lang"`
	Direction string          `json:"its:dir"`
}

func (d *jsonDecoder) start() error {
	if err := d.expect('{'); err != nil {
		return err
	}
	return d.document()
}

// document reads the members of the outer object, up to its end or to bindings that can be streamed.
func (d *jsonDecoder) document() error {
	err := d.members(func(key string) error {
		switch key {
		case "head":
			return d.readHead()
		case "boolean":
			d.isAsk = true
			return d.decode(&d.answer)
		case "results":
			if err := d.expect('{'); err != nil {
				return err
			}
			return d.members(d.results)
		}
		return d.decode(new(json.RawMessage))
	})
	if err != nil || d.streaming {
		return err
	}
	if d.isAsk == d.sawResults || d.sawResults && !d.sawHead {
		return errors.New(`expected "head", and either "results" with "bindings" or "boolean"`)
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errors.New("expected the end of the document"))
	}
	return nil
}

// members visits the rest of an open object and closes it, unless streaming starts inside.
func (d *jsonDecoder) members(visit func(key string) error) error {
	for d.More() {
		token, err := d.Token()
		if key, _ := token.(string); err == nil {
			err = visit(key)
		}
		if err != nil || d.streaming {
			return unexpected(err)
		}
	}
	return d.expect('}')
}

func (d *jsonDecoder) readHead() error {
	var head struct{ Vars []string }
	if d.sawHead {
		return errors.New(`expected "head" once`)
	}
	err := d.decode(&head)
	for _, name := range head.Vars {
		err = cmp.Or(err, d.declare(name))
	}
	d.sawHead = true
	return err
}

func (d *jsonDecoder) results(key string) error {
	switch {
	case key != "bindings":
		return d.decode(new(json.RawMessage))
	case d.sawResults:
		return errors.New(`expected "bindings" once`)
	}
	if d.sawResults, d.streaming = true, d.sawHead; d.streaming {
		return d.expect('[')
	}
	return d.decode(&d.held)
}

func (d *jsonDecoder) row(terms []rdf.Term) error {
	var solution map[string]jsonTerm
	switch {
	case len(d.held) > 0:
		solution, d.held = d.held[0], d.held[1:]
	case !d.streaming:
		return io.EOF
	case d.More():
		if err := d.decode(&solution); err != nil {
			return err
		}
	default:
		d.streaming = false
		return cmp.Or(d.expect(']'), d.members(d.results), d.document(), io.EOF)
	}
	for name, written := range solution {
		term, err := written.term(0)
		if err := cmp.Or(err, d.bind(terms, name, term)); err != nil {
			return err
		}
	}
	return nil
}

func (d *jsonDecoder) decode(into any) error { return unexpected(d.Decode(into)) }

func (d *jsonDecoder) expect(delimiter json.Delim) error {
	token, err := d.Token()
	if err == nil && token != delimiter {
		return fmt.Errorf("expected '%s', found %s", delimiter, lex.Quote(fmt.Sprint(token)))
	}
	return unexpected(err)
}

// unexpected keeps a document that is cut short from looking complete.
func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (j jsonTerm) term(depth int) (rdf.Term, error) {
	if j.Type == "triple" {
		return j.triple(depth + 1)
	}
	var text string
	if !utf8.Valid(j.Value) || !bytes.HasPrefix(j.Value, []byte(`"`)) || json.Unmarshal(j.Value, &text) != nil {
		return rdf.Term{}, fmt.Errorf("expected a string of UTF-8 as a term's value, found %s", lex.Quote(string(j.Value)))
	}
	switch j.Type {
	case "uri":
		return rdf.IRI(text), nil
	case "bnode":
		return rdf.Blank(text), nil
	case "literal", "typed-literal": // the second is older, and Virtuoso's
		return literal(text, j.Datatype, j.Language, j.Direction)
	}
	return rdf.Term{}, fmt.Errorf("expected the type uri, bnode, literal or triple, found %s", lex.Quote(j.Type))
}

func (j jsonTerm) triple(depth int) (t rdf.Term, err error) {
	if depth > lex.MaxTripleDepth {
		return t, errors.New(lex.TripleTooDeep())
	}
	var written struct{ Subject, Predicate, Object jsonTerm }
	if json.Unmarshal(j.Value, &written) != nil {
		return t, errBadTriple
	}
	var parts [3]rdf.Term
	for i, part := range [...]jsonTerm{written.Subject, written.Predicate, written.Object} {
		if parts[i], err = part.term(depth); err != nil {
			return t, err
		}
	}
	return triple(parts)
}
