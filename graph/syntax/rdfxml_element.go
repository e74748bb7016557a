package syntax

import (
	"math/bits"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/lex/xmlstream"
)

// attributeSet records which of RDF/XML's own attributes an element has.
type attributeSet uint8

const (
	attrID attributeSet = 1 << iota
	attrAbout
	attrNodeID
	attrResource
	attrDatatype
	attrParseType
	attrProperty
)

// attributeNames is in the order of the bits of an attributeSet.
var attributeNames = [...]string{
	"rdf:ID", "rdf:about", "rdf:nodeID", "rdf:resource", "rdf:datatype", "rdf:parseType", "a property attribute",
}

// element is a start tag with its attributes sorted by what they mean.
type element struct {
	tag            xmlstream.Name
	name           rdf.Term
	base, language string // inherited

	has                                          attributeSet
	id                                           rdf.Term
	about, nodeID, resource, datatype, parseType string
	properties                                   []propertyAttribute
}

type propertyAttribute struct {
	name  rdf.Term
	value string
}

// is reports whether the element has this name in the RDF namespace.
func (e *element) is(local string) bool { return rdfLocalName(e.name) == local }

// rdfLocalName returns "" for a name outside the RDF namespace.
func rdfLocalName(name rdf.Term) string {
	if local, ok := strings.CutPrefix(name.Value(), rdf.RDFNamespace); ok {
		return local
	}
	return ""
}

// isSyntaxName reports whether name can be neither a class nor a property.
func isSyntaxName(name rdf.Term) bool {
	switch rdfLocalName(name) {
	case "RDF", "ID", "about", "parseType", "resource", "nodeID", "datatype", "aboutEach", "aboutEachPrefix", "bagID":
		return true
	}
	return false
}

// interpret returns nil for no tag.
func (p *rdfxmlParser) interpret(tag *xmlstream.Element, parent *element) *element {
	if tag == nil {
		return nil
	}
	e := &element{tag: tag.Name, name: p.expandName(tag.Name), base: parent.base, language: parent.language}
	for _, a := range tag.Attributes {
		switch {
		case a.Space != xmlstream.Namespace:
		case a.Local == "base":
			e.base = p.resolve(parent, a.Value).Value()
		case a.Local == "lang":
			if e.language = a.Value; a.Value != "" && !lex.ValidLanguage(a.Value) {
				p.Fail("expected a language tag such as en-GB, found %s", lex.Quote(a.Value))
			}
		}
	}
	for _, a := range tag.Attributes {
		if name := a.String(); len(name) < len("xml") || !strings.EqualFold(name[:len("xml")], "xml") {
			p.attribute(e, a)
		}
	}
	return e
}

func (p *rdfxmlParser) attribute(e *element, a xmlstream.Attribute) {
	switch a.String() {
	case "ID", "about", "resource", "parseType", "type": // early RDF/XML left these unqualified
		a.Space = rdf.RDFNamespace
	}
	name := p.expandName(a.Name)
	switch local := rdfLocalName(name); {
	case local == "ID":
		e.has, e.id = e.has|attrID, p.resolve(e, "#"+p.xmlName(a))
		if p.ids[e.id] {
			p.Fail("expected a new rdf:ID, but %s is already used", lex.Quote(a.Value))
		}
		p.ids[e.id] = true
	case local == "about":
		e.has, e.about = e.has|attrAbout, a.Value
	case local == "nodeID":
		e.has, e.nodeID = e.has|attrNodeID, p.xmlName(a)
	case local == "resource":
		e.has, e.resource = e.has|attrResource, a.Value
	case local == "datatype":
		e.has, e.datatype = e.has|attrDatatype, a.Value
	case local == "parseType":
		e.has, e.parseType = e.has|attrParseType, a.Value
	case isSyntaxName(name) || local == "li" || local == "Description":
		p.Fail("expected a property attribute, found %s", a.Name)
	default:
		e.has, e.properties = e.has|attrProperty, append(e.properties, propertyAttribute{name, a.Value})
	}
}

func (p *rdfxmlParser) allowOnly(e *element, allowed attributeSet) {
	if extra := e.has &^ allowed; extra != 0 {
		p.Fail("<%s> cannot have %s in this place, or with its other attributes and content", e.tag, attributeNames[bits.TrailingZeros8(uint8(extra))])
	}
}

func (p *rdfxmlParser) xmlName(a xmlstream.Attribute) string {
	if !lex.ValidNCName(a.Value) {
		p.Fail("expected an XML name for %s, found %s", a.Name, lex.Quote(a.Value))
	}
	return a.Value
}

func (p *rdfxmlParser) expandName(name xmlstream.Name) rdf.Term {
	if !p.Expand(name.Space) {
		return rdf.Term{}
	}
	iri := name.Space + name.Local
	if name.Space == "" || !lex.ValidIRI(iri) {
		p.Fail("expected a name whose namespace is an absolute IRI, found %s", lex.Quote(name.String()))
	}
	return rdf.IRI(iri)
}

func (p *rdfxmlParser) resolve(e *element, ref string) rdf.Term {
	if !lex.IsAbsolute(ref) && !p.Expand(e.base) {
		return rdf.Term{}
	}
	iri := lex.Resolve(e.base, ref)
	switch {
	case !lex.IsAbsolute(iri):
		p.Fail("%s", lex.NoBase(ref))
	case !lex.IRICharacters(iri):
		p.Fail("expected an IRI, which holds no space, quote or brace, found %s", lex.Quote(ref))
	case len(iri) > lex.MaxTermBytes:
		p.Fail("%s", lex.TooLong("IRI", lex.MaxTermBytes))
	}
	return rdf.IRI(iri)
}
