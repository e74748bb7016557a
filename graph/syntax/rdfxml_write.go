package syntax

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/lex/xmlstream"
)

// rdfxmlLayout gives each run of triples about a subject one rdf:Description.
type rdfxmlLayout struct {
	prefixes []prefix // sorted by name, after rdf
	subject  rdf.Term
}

func newRDFXMLLayout(prefixes map[string]string) *rdfxmlLayout {
	usable := slices.DeleteFunc(sortedPrefixes(prefixes), func(p prefix) bool {
		return p.name == "" || p.name == "rdf" || p.name == "its" || reservedByXML(p.name)
	})
	return &rdfxmlLayout{prefixes: append([]prefix{{"rdf", rdf.RDFNamespace}}, usable...)}
}

func (l *rdfxmlLayout) check(q rdf.Quad) error {
	for _, t := range [...]rdf.Term{q.Subject, q.Predicate, q.Object} {
		if !lex.AllLeaves(t, lex.WellFormed) {
			return fmt.Errorf("cannot hold %s, which is not well-formed", lex.Quote(t.String()))
		}
	}
	for {
		_, local := splitName(q.Predicate.Value())
		switch name := rdfLocalName(q.Predicate); {
		case local == "" || isSyntaxName(q.Predicate) || name == "li" || name == "Description":
			return fmt.Errorf("cannot make an element's name of the predicate %s", lex.Quote(q.Predicate.Value()))
		case !xmlstream.CanHold(q.Subject.Value()) || !xmlstream.CanHold(q.Predicate.Value()):
		case q.Object.Kind() == rdf.KindTriple:
			q.Subject, q.Predicate, q.Object = q.Object.Triple()
			continue
		case xmlstream.CanHold(q.Object.Value()) && xmlstream.CanHold(q.Object.Datatype()):
			return nil
		}
		return errors.New("cannot hold a control character")
	}
}

// splitName cuts the longest XML name off the end of an IRI.
func splitName(iri string) (namespace, local string) {
	local = lex.NCNameSuffix(iri)
	return iri[:len(iri)-len(local)], local
}

func (l *rdfxmlLayout) appendQuad(dst []byte, q rdf.Quad) []byte {
	if q.Subject != l.subject {
		dst = append(appendNode(append(l.appendBreak(dst), "  <rdf:Description"...), "about", q.Subject), ">\n"...)
	}
	l.subject = q.Subject
	return append(l.appendProperty(append(dst, indent...), q.Predicate, q.Object), '\n')
}

// appendBreak ends the description before, or else starts the document.
func (l *rdfxmlLayout) appendBreak(dst []byte) []byte {
	if !l.subject.IsZero() {
		return append(dst, "  </rdf:Description>\n"...)
	}
	dst = append(dst, xml.Header+"<rdf:RDF"...)
	for _, p := range l.prefixes {
		dst = appendAttribute(dst, "xmlns:"+p.name, p.namespace)
	}
	return append(dst, ">\n"...)
}

func (l *rdfxmlLayout) appendEnd(dst []byte) []byte {
	return append(l.appendBreak(dst), "</rdf:RDF>\n"...)
}

// appendProperty names the version only on an element that needs it, so that
// RDF 1.1 stays readable by any parser.
func (l *rdfxmlLayout) appendProperty(dst []byte, predicate, object rdf.Term) []byte {
	namespace, name := splitName(predicate.Value())
	if i := slices.IndexFunc(l.prefixes, func(p prefix) bool { return p.namespace == namespace }); i >= 0 {
		name = l.prefixes[i].name + ":" + name
		dst = append(append(dst, '<'), name...)
	} else {
		dst = appendAttribute(append(append(dst, '<'), name...), "xmlns", namespace)
	}
	switch object.Kind() {
	case rdf.KindLiteral:
		dst = appendLiteralContent(dst, object)
	case rdf.KindTriple:
		s, p, o := object.Triple()
		dst = appendNode(append(dst, ` rdf:version="1.2" rdf:parseType="Triple"><rdf:Description`...), "about", s)
		dst = append(l.appendProperty(append(dst, '>'), p, o), "</rdf:Description>"...)
	default:
		return append(appendNode(dst, "resource", object), "/>"...)
	}
	return append(append(append(dst, "</"...), name...), '>')
}

func appendLiteralContent(dst []byte, literal rdf.Term) []byte {
	if literal.Language() != "" {
		dst = appendAttribute(dst, "xml:lang", literal.Language())
	} else if literal.Datatype() != rdf.XSDString {
		dst = appendAttribute(dst, "rdf:datatype", literal.Datatype())
	}
	if direction := literal.Direction(); direction != rdf.NoDirection {
		dst = appendAttribute(append(dst, ` rdf:version="1.2" xmlns:its="`+xmlstream.ITSNamespace+`" its:version="2.0"`...), "its:dir", direction.String())
	}
	return appendXMLText(append(dst, '>'), literal.Value())
}

// appendNode names an IRI by an attribute, and a blank node by rdf:nodeID, which cannot start with a digit.
func appendNode(dst []byte, attribute string, node rdf.Term) []byte {
	name := node.Value()
	if node.Kind() == rdf.KindBlank {
		if attribute = "nodeID"; !lex.ValidNCName(name) || name[0] == '_' {
			name = "_" + name
		}
	}
	return appendAttribute(dst, "rdf:"+attribute, name)
}

func appendAttribute(dst []byte, name, value string) []byte {
	return append(appendXMLText(append(append(append(dst, ' '), name...), `="`...), value), '"')
}

func appendXMLText(dst []byte, text string) []byte {
	out := bytes.NewBuffer(dst)
	_ = xml.EscapeText(out, []byte(text)) // a buffer takes all
	return out.Bytes()
}
