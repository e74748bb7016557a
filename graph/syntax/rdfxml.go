package syntax

import (
	"io"
	"strconv"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/lex/xmlstream"
)

// rdfxmlParser reads RDF/XML. Its methods are named for the productions in
// section 7 of that specification, and each reads its element to the end.
type rdfxmlParser struct {
	*xmlstream.Reader
	blanks  blankNodes
	ids     map[rdf.Term]bool // each rdf:ID may be used once
	yield   sink
	options Options
}

func rdfName(local string) rdf.Term { return rdf.IRI(rdf.RDFNamespace + local) }

func readRDFXML(r io.Reader, o Options, yield sink) error {
	p := &rdfxmlParser{Reader: xmlstream.NewReader(r), ids: map[rdf.Term]bool{}, yield: yield, options: o}
	document := &element{inherited: inherited{base: o.Base}}
	switch root := p.child(document); {
	case root == nil:
		p.Fail("expected an element such as rdf:RDF, found the end of the input")
	case root.is("RDF"):
		p.allowOnly(root, 0)
		for e := p.child(root); e != nil; e = p.child(root) {
			p.nodeElement(e)
		}
	default:
		p.nodeElement(root)
	}
	if extra := p.child(document); extra != nil {
		p.Fail("expected the end of the document, found <%s>", extra.tag)
	}
	return p.Err()
}

func (p *rdfxmlParser) emit(subject, predicate, object rdf.Term) {
	if p.Err() == nil && !p.yield(rdf.Quad{Subject: subject, Predicate: predicate, Object: object, Graph: p.options.Graph}, nil) {
		p.Stop(errStopped)
	}
}

// child returns the next child of an element that holds no text, or nil.
func (p *rdfxmlParser) child(parent *element) *element {
	text, tag := p.Next()
	p.expectSpace(text)
	return p.interpret(tag, parent)
}

func (p *rdfxmlParser) expectSpace(text string) {
	if text = strings.Trim(text, " \t\r\n"); text != "" {
		p.Fail("expected an element, found the text %s before this point", lex.Quote(text))
	}
}

func (p *rdfxmlParser) nodeElement(e *element) rdf.Term {
	if isSyntaxName(e.name) || e.is("li") {
		p.Fail("expected a node element, found <%s>", e.tag)
	}
	var subject rdf.Term
	switch {
	case e.has&attrAbout != 0:
		p.allowOnly(e, attrAbout|attrProperty)
		subject = p.resolve(e, e.about)
	case e.has&attrID != 0:
		p.allowOnly(e, attrID|attrProperty)
		subject = e.id
	default:
		p.allowOnly(e, attrNodeID|attrProperty)
		subject = p.blankNode(e)
	}
	if !e.is("Description") {
		p.emit(subject, rdf.IRI(rdf.RDFType), e.name)
	}
	p.propertyAttributes(subject, e)
	p.propertyElements(subject, e)
	return subject
}

func (p *rdfxmlParser) blankNode(e *element) rdf.Term {
	if e.has&attrNodeID != 0 {
		return p.blanks.labelled(e.nodeID)
	}
	return p.blanks.fresh()
}

func (p *rdfxmlParser) propertyAttributes(subject rdf.Term, e *element) {
	for _, a := range e.properties {
		if a.name.Value() == rdf.RDFType {
			p.emit(subject, a.name, p.resolve(e, a.value))
		} else {
			p.emit(subject, a.name, e.literal(a.value))
		}
	}
}

func (p *rdfxmlParser) propertyElements(subject rdf.Term, parent *element) {
	members := 0
	for e := p.child(parent); e != nil; e = p.child(parent) {
		predicate := e.name
		if e.is("li") {
			members++
			predicate = rdfName("_" + strconv.Itoa(members))
		} else if isSyntaxName(e.name) || e.is("Description") {
			p.Fail("expected a property element, found <%s>", e.tag)
		}
		object := p.propertyValue(e)
		if object.IsZero() {
			continue
		}
		p.emit(subject, predicate, object)
		for _, reifier := range e.reifiers {
			p.emit(reifier, rdf.IRI(rdf.RDFReifies), p.checked(rdf.Triple(subject, predicate, object)))
		}
		if e.has&attrID != 0 {
			p.emit(e.id, rdf.IRI(rdf.RDFType), rdfName("Statement"))
			p.emit(e.id, rdfName("subject"), subject)
			p.emit(e.id, rdfName("predicate"), predicate)
			p.emit(e.id, rdfName("object"), object)
		}
	}
}

func (p *rdfxmlParser) propertyValue(e *element) rdf.Term {
	if e.has&attrParseType != 0 {
		return p.parseTypeValue(e)
	}
	text, tag := p.Next()
	switch {
	case tag != nil:
		p.expectSpace(text)
		p.allowOnly(e, attrReifying)
		object := p.nodeElement(p.interpret(tag, e))
		if extra := p.child(e); extra != nil {
			p.Fail("expected </%s> after its one node element, found <%s>", e.tag, extra.tag)
		}
		return object
	case e.has&attrDatatype != 0:
		p.allowOnly(e, attrReifying|attrDatatype)
		datatype := p.resolve(e, e.datatype).Value()
		if !p.options.Lenient && lex.NeedsTag(datatype) {
			p.Fail("expected xml:lang in place of the datatype %s", lex.Quote(datatype))
		}
		return rdf.Typed(text, datatype)
	case e.has&^attrReifying == 0:
		return e.literal(text)
	}
	p.expectSpace(text)
	return p.emptyPropertyValue(e)
}

func (p *rdfxmlParser) emptyPropertyValue(e *element) (object rdf.Term) {
	if e.has&attrResource != 0 {
		p.allowOnly(e, attrReifying|attrResource|attrProperty)
		object = p.resolve(e, e.resource)
	} else {
		p.allowOnly(e, attrReifying|attrNodeID|attrProperty)
		object = p.blankNode(e)
	}
	p.propertyAttributes(object, e)
	return object
}

func (p *rdfxmlParser) parseTypeValue(e *element) rdf.Term {
	p.allowOnly(e, attrReifying|attrParseType)
	switch e.parseType {
	case "Resource":
		object := p.blanks.fresh()
		p.propertyElements(object, e)
		return object
	case "Collection":
		list := listBuilder{blanks: &p.blanks, emit: p.emit}
		for item := p.child(e); item != nil; item = p.child(e) {
			list.add(p.nodeElement(item))
		}
		return list.finish()
	case "Triple":
		return p.tripleTerm(e)
	}
	return rdf.Typed(p.InnerXML(), rdf.RDFNamespace+"XMLLiteral")
}

// tripleTerm reads content that gives exactly one triple. Without rdf:version it
// is passed over, and the term is zero.
func (p *rdfxmlParser) tripleTerm(e *element) rdf.Term {
	if !e.versioned {
		p.options.skipped("the triple term in <%s>, which needs rdf:version=\"1.2\"", e.tag)
		p.InnerXML()
		return rdf.Term{}
	}
	const expected = `expected one node element with one property inside <%s rdf:parseType="Triple">`
	var triple rdf.Term
	defer func(outer sink) { p.yield = outer }(p.yield)
	p.yield = func(q rdf.Quad, _ error) bool {
		if !triple.IsZero() {
			p.Fail(expected, e.tag)
		}
		triple = p.checked(rdf.Triple(q.Subject, q.Predicate, q.Object))
		return true
	}
	for node := p.child(e); node != nil; node = p.child(e) {
		p.nodeElement(node)
	}
	if triple.IsZero() {
		p.Fail(expected, e.tag)
	}
	return triple
}

// checked holds a triple term to the limits.
func (p *rdfxmlParser) checked(triple rdf.Term) rdf.Term {
	if p.Expand(triple.Value()) {
		if err := lex.CheckTerm(triple); err != nil {
			p.Fail("%s", err)
		}
	}
	return triple
}
