package syntax

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/lex/xmlstream"
)

// attributeSet records which of RDF/XML's own attributes an element has.
type attributeSet uint16

const (
	attrID attributeSet = 1 << iota
	attrAbout
	attrNodeID
	attrResource
	attrDatatype
	attrParseType
	attrProperty
	attrAnnotation
	attrAnnotationNodeID

	// attrReifying may stand on any property element.
	attrReifying = attrID | attrAnnotation | attrAnnotationNodeID
)

// attributeNames is in the order of the bits of an attributeSet.
var attributeNames = [...]string{
	"rdf:ID", "rdf:about", "rdf:nodeID", "rdf:resource", "rdf:datatype", "rdf:parseType", "a property attribute",
	"rdf:annotation", "rdf:annotationNodeID",
}

// element is a start tag with its attributes sorted by what they mean.
type element struct {
	tag  xmlstream.Name
	name rdf.Term
	inherited

	has                                          attributeSet
	id                                           rdf.Term
	reifiers                                     []rdf.Term
	about, nodeID, resource, datatype, parseType string
	properties                                   []propertyAttribute
}

// inherited is what an element passes on to those inside it.
type inherited struct {
	base, language string
	direction      rdf.Direction
	// versioned is set by rdf:version, without which RDF 1.2 ignores directions and triple terms.
	versioned bool
}

func (i *inherited) literal(text string) rdf.Term {
	if !i.versioned {
		return rdf.LangString(text, i.language)
	}
	return rdf.DirLangString(text, i.language, i.direction)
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
	case "RDF", "ID", "about", "parseType", "resource", "nodeID", "datatype", "annotation", "annotationNodeID", "aboutEach", "aboutEachPrefix", "bagID":
		return true
	}
	return false
}

// interpret returns nil for no tag.
func (p *rdfxmlParser) interpret(tag *xmlstream.Element, parent *element) *element {
	if tag == nil {
		return nil
	}
	e := &element{tag: tag.Name, name: p.expandName(tag.Name), inherited: parent.inherited}
	for _, a := range slices.DeleteFunc(tag.Attributes, func(a xmlstream.Attribute) bool { return p.inherit(e, a) }) {
		p.attribute(e, a)
	}
	return e
}

// inherit reports whether an attribute says nothing but how to read the others.
func (p *rdfxmlParser) inherit(e *element, a xmlstream.Attribute) bool {
	switch {
	case a.Space == xmlstream.Namespace && a.Local == "base":
		e.base = p.resolve(e, a.Value).Value()
	case a.Space == xmlstream.Namespace && a.Local == "lang":
		if e.language = a.Value; a.Value != "" && !lex.WellFormedLanguage(a.Value) && (!p.options.Lenient || !lex.ValidLanguage(a.Value)) {
			p.Fail("%s", lex.BadLanguage(a.Value))
		}
	case a.Space == rdf.RDFNamespace && a.Local == "version":
		e.versioned = true
	case a.Space == xmlstream.ITSNamespace && a.Local == "dir":
		var known bool
		if e.direction, known = rdf.ParseDirection(a.Value); !known && a.Value != "" {
			p.Fail("expected the direction ltr or rtl, found %s", lex.Quote(a.Value))
		}
	case a.Space == xmlstream.ITSNamespace && a.Local == "version":
	default:
		return reservedByXML(a.String())
	}
	return true
}

func reservedByXML(name string) bool {
	return len(name) >= len("xml") && strings.EqualFold(name[:len("xml")], "xml")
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
	case local == "annotation":
		e.has, e.reifiers = e.has|attrAnnotation, append(e.reifiers, p.resolve(e, a.Value))
	case local == "annotationNodeID":
		e.has, e.reifiers = e.has|attrAnnotationNodeID, append(e.reifiers, p.blanks.labelled(p.xmlName(a)))
	case isSyntaxName(name) || local == "li" || local == "Description":
		p.Fail("expected a property attribute, found %s", a.Name)
	default:
		e.has, e.properties = e.has|attrProperty, append(e.properties, propertyAttribute{name, a.Value})
	}
}

func (p *rdfxmlParser) allowOnly(e *element, allowed attributeSet) {
	if extra := e.has &^ allowed; extra != 0 {
		p.Fail("<%s> cannot have %s in this place, or with its other attributes and content", e.tag, attributeNames[bits.TrailingZeros16(uint16(extra))])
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
	case !p.options.Lenient && !lex.ValidPort(iri):
		p.Fail("%s", lex.BadPort(iri))
	case len(iri) > lex.MaxTermBytes:
		p.Fail("%s", lex.TooLong("IRI", lex.MaxTermBytes))
	}
	return rdf.IRI(iri)
}
