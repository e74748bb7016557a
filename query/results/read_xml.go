package results

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/lex/xmlstream"
)

// xmlDecoder's methods each read their element to the end. After a fault there are no more elements.
type xmlDecoder struct {
	*head
	*xmlstream.Reader
}

func (d *xmlDecoder) start() error {
	d.expect("sparql")
	d.expect("head")
	for e := d.child("variable", "link"); e != nil; e = d.child("variable", "link") {
		if e.Local == "variable" {
			d.check(d.declare(attribute(e, "", "name")))
		}
		d.end()
	}
	if d.isAsk = d.expect("results", "boolean").Local == "boolean"; d.isAsk {
		var err error
		d.answer, err = rdf.Typed(strings.TrimSpace(d.text()), rdf.XSDBoolean).Bool()
		d.check(err)
		d.endDocument()
	}
	return d.Err()
}

func (d *xmlDecoder) row(terms []rdf.Term) error {
	if d.child("result") == nil {
		d.endDocument()
		return cmp.Or(d.Err(), io.EOF)
	}
	for e := d.child("binding"); e != nil; e = d.child("binding") {
		d.check(d.bind(terms, attribute(e, "", "name"), d.term(0)))
	}
	return d.Err()
}

// term reads the one child of the open element.
func (d *xmlDecoder) term(depth int) (t rdf.Term) {
	var err error
	switch e := d.expect("uri", "bnode", "literal", "triple"); e.Local {
	case "uri":
		t = rdf.IRI(strings.TrimSpace(d.text()))
	case "bnode":
		t = rdf.Blank(strings.TrimSpace(d.text()))
	case "literal":
		t, err = literal(d.text(), attribute(e, "", "datatype"), attribute(e, xmlstream.Namespace, "lang"), attribute(e, xmlstream.ITSNamespace, "dir"))
	case "triple":
		if depth == lex.MaxTripleDepth {
			d.Fail("%s", lex.TripleTooDeep())
		}
		var parts [3]rdf.Term
		names := []string{"subject", "predicate", "object"}
		for part := d.child(names...); part != nil; part = d.child(names...) {
			parts[slices.Index(names, part.Local)] = d.term(depth + 1)
		}
		t, err = triple(parts)
	}
	d.check(err)
	d.end()
	return t
}

// child returns the next child, which must have one of the names, or nil at the end.
func (d *xmlDecoder) child(names ...string) *xmlstream.Element {
	_, e := d.Next()
	if e != nil && (e.Space != xmlNamespace || !slices.Contains(names, e.Local)) {
		d.Fail("expected %s, found <%s>", elements(names), e)
	}
	if d.Err() != nil {
		return nil
	}
	return e
}

// expect is child where there must be one.
func (d *xmlDecoder) expect(names ...string) *xmlstream.Element {
	e := d.child(names...)
	if e == nil {
		d.Fail("expected %s", elements(names))
		return new(xmlstream.Element)
	}
	return e
}

func elements(names []string) string {
	if len(names) == 0 {
		return "no more elements"
	}
	return "<" + strings.Join(names, "> or <") + "> of SPARQL's results"
}

func (d *xmlDecoder) end() { d.child() }

func (d *xmlDecoder) endDocument() {
	d.end()
	d.end()
}

func (d *xmlDecoder) text() string {
	text, e := d.Next()
	if e != nil {
		d.Fail("expected text, found <%s>", e)
	}
	return text
}

func (d *xmlDecoder) check(err error) {
	if err != nil {
		d.Fail("%s", err)
	}
}

func attribute(e *xmlstream.Element, space, local string) string {
	for _, a := range e.Attributes {
		if a.Space == space && a.Local == local {
			return a.Value
		}
	}
	return ""
}
