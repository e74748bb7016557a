// Package xmlstream reads XML one element at a time, safely. It adds to
// encoding/xml what RDF/XML needs: prefixes kept beside namespaces, entities
// declared in the document, the names of the fifth edition, columns in errors, and limits.
//
// Call [NewReader], then [Reader.Next]. The first fault is kept in
// [Reader.Err], and after it Next reports only ends.
package xmlstream

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/base/base/internal/lex"
)

const (
	// Namespace is that of xml:lang and xml:base.
	Namespace = "http://www.w3.org/XML/1998/namespace"
	// ITSNamespace is that of its:dir, which gives the direction of a text.
	ITSNamespace = "http://www.w3.org/2005/11/its"
)

// CanHold reports whether XML 1.0 has a way to write each character of text.
func CanHold(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff
	})
}

// Name is the name of an element or an attribute.
type Name struct{ Prefix, Space, Local string }

// String returns the name as it was written.
func (n Name) String() string {
	if n.Prefix == "" {
		return n.Local
	}
	return n.Prefix + ":" + n.Local
}

// Attribute is an attribute other than a namespace declaration.
type Attribute struct {
	Name
	Value string
}

// Element is a start tag.
type Element struct {
	Name
	Attributes []Attribute
	hidden     []binding // what its namespace declarations replaced
}

type binding struct{ prefix, space string }

// Reader reads one document.
type Reader struct {
	input   *input
	decoder *xml.Decoder
	open    []*Element
	spaces  map[string]string // by prefix
	at      position          // of the last token
	added   lex.Expansion
	err     error
}

// NewReader reads UTF-8 from r, or the Western encoding that the document declares.
func NewReader(r io.Reader) *Reader {
	in := newInput(r)
	decoder := xml.NewDecoder(in)
	decoder.CharsetReader = in.switchCharset
	return &Reader{input: in, decoder: decoder, spaces: map[string]string{"xml": Namespace}}
}

// Err returns the first fault: a [*lex.Error], or the error of the reader.
func (r *Reader) Err() error { return r.err }

// Stop ends the input with err, unless it has already failed.
func (r *Reader) Stop(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Fail reports a syntax error at the tag last read.
func (r *Reader) Fail(format string, args ...any) {
	r.Stop(&lex.Error{Line: r.at.line, Column: r.at.column, Message: fmt.Sprintf(format, args...)})
}

// Expand counts one use of a namespace or a base, and reports whether that is
// within the limit. Past it, or after any other fault, reading has failed.
func (r *Reader) Expand(namespace string) bool {
	if err := r.added.Add(namespace, r.input.offset); err != nil {
		r.Fail("%s", err)
	}
	return r.err == nil
}

// Next returns the next child of the open element, which becomes the open
// element itself, and the text before it. At the end of the open element, or of
// the document, the child is nil.
func (r *Reader) Next() (text string, child *Element) {
	var collected []byte
	for {
		switch token := r.token().(type) {
		case xml.CharData:
			if collected = append(collected, token...); len(collected) > lex.MaxTermBytes {
				r.Fail("%s", lex.TooLong("text", lex.MaxTermBytes))
			}
		case *Element:
			return string(collected), token
		case xml.EndElement, nil:
			return string(collected), nil
		}
	}
}

// token returns a token with an *Element for a start tag, or nil when there are
// no more.
func (r *Reader) token() xml.Token {
	if r.err != nil {
		return nil
	}
	r.at = r.input.startToken(r.decoder.InputOffset())
	token, err := r.decoder.RawToken()
	if err != nil {
		r.failDecoding(err)
		return nil
	}
	switch token := token.(type) {
	case xml.StartElement:
		r.unmask(&token.Name)
		for i := range token.Attr {
			r.unmask(&token.Attr[i].Name)
		}
		return r.push(token)
	case xml.EndElement:
		r.unmask(&token.Name)
		r.pop(Name{Prefix: token.Name.Space, Local: token.Name.Local})
	case xml.Directive:
		if bytes.HasPrefix(token, []byte("DOCTYPE")) {
			r.declareEntities(string(token))
		}
	}
	return token
}

func (r *Reader) failDecoding(err error) {
	var syntax *xml.SyntaxError
	var limit limitError
	switch {
	case r.input.readErr != nil:
		r.Stop(r.input.readErr)
	case errors.As(err, &limit):
		r.Fail("%s", limit)
	case errors.Is(err, io.EOF):
		if len(r.open) > 0 {
			r.Fail("expected </%s>, found the end of the input", r.open[len(r.open)-1])
		}
	case errors.As(err, &syntax):
		r.at = r.input.last
		if why := r.input.entities.unusable[string(r.input.reference)]; why != "" && strings.Contains(syntax.Msg, "entity") {
			r.Fail("the entity &%s; %s", r.input.reference, why)
		}
		r.Fail("expected well-formed XML: %s", lex.Quote(syntax.Msg))
	default:
		r.Fail("%s", strings.TrimPrefix(err.Error(), "xml: "))
	}
}

func (r *Reader) push(tag xml.StartElement) *Element {
	e := &Element{}
	if r.open = append(r.open, e); len(r.open) > lex.MaxDepth {
		r.Fail("%s", lex.TooDeep())
	}
	seen := make(map[xml.Name]bool, len(tag.Attr))
	for _, a := range tag.Attr {
		if seen[a.Name] {
			r.Fail("expected each attribute once, found %s twice", lex.Quote(a.Name.Local))
		}
		seen[a.Name] = true
		switch {
		case a.Name.Space == "xmlns":
			r.bind(e, a.Name.Local, a.Value)
		case a.Name == xml.Name{Local: "xmlns"}:
			r.bind(e, "", a.Value)
		default:
			e.Attributes = append(e.Attributes, Attribute{Name{Prefix: a.Name.Space, Local: a.Name.Local}, a.Value})
		}
	}
	e.Name = Name{tag.Name.Space, r.space(tag.Name.Space), tag.Name.Local}
	for i, a := range e.Attributes {
		if a.Prefix != "" {
			e.Attributes[i].Space = r.space(a.Prefix)
		}
	}
	return e
}

func (r *Reader) bind(e *Element, prefix, space string) {
	e.hidden = append(e.hidden, binding{prefix, r.spaces[prefix]})
	r.spaces[prefix] = space
}

func (r *Reader) space(prefix string) string {
	space := r.spaces[prefix]
	if space == "" && prefix != "" {
		r.Fail("the prefix %s is not declared; expected an xmlns attribute for it", lex.Quote(prefix+":"))
	}
	return space
}

func (r *Reader) pop(name Name) {
	if len(r.open) == 0 {
		r.Fail("expected a start tag, found </%s>", name)
		return
	}
	e := r.open[len(r.open)-1]
	if e.Prefix != name.Prefix || e.Local != name.Local {
		r.Fail("expected </%s>, found </%s>", e, name)
	}
	for _, b := range e.hidden {
		r.spaces[b.prefix] = b.space
	}
	r.open = r.open[:len(r.open)-1]
}
