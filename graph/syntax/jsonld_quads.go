package syntax

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
)

// largestJSONInteger is where JSON-LD starts to take a whole number for a double.
const largestJSONInteger = 1e21

// jsonldWalker turns expanded JSON-LD into quads, in one pass. The library's own
// conversion takes time quadratic in a property's values, and drops directions.
//
// A zero term stands for one that RDF does not allow, whose triples are left out.
type jsonldWalker struct {
	*jsonldDocument
	blanks blankNodes
	yield  sink
	err    error
}

// unnamed is the graph of what is inside a graph whose name is left out.
var unnamed = rdf.String("")

func (w *jsonldWalker) emit(subject, predicate, object, graph rdf.Term) {
	q := rdf.Quad{Subject: subject, Predicate: predicate, Object: object, Graph: graph}
	if w.err == nil && q.Valid() && !w.yield(q, nil) {
		w.err = errStopped
	}
}

func (w *jsonldWalker) nodes(list any, graph rdf.Term) {
	for _, item := range asArray(list) {
		if object, ok := item.(map[string]any); ok && w.err == nil && isNode(object) {
			w.node(object, graph)
		}
	}
}

func asArray(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

func isNode(object map[string]any) bool {
	_, isValue := object["@value"]
	return !isValue && object["@list"] == nil
}

func (w *jsonldWalker) node(node map[string]any, graph rdf.Term) (subject rdf.Term) {
	if id, named := node["@id"]; named {
		subject = w.resource(id)
	} else {
		subject = w.blanks.fresh()
	}
	for _, key := range slices.Sorted(maps.Keys(node)) {
		switch value := node[key]; {
		case key == "@type":
			for _, class := range asArray(value) {
				w.emit(subject, rdf.IRI(rdf.RDFType), w.resource(class), graph)
			}
		case key == "@graph":
			w.nodes(value, cmp.Or(subject, unnamed))
		case key == "@included":
			w.nodes(value, graph)
		case key == "@reverse":
			reversed, _ := value.(map[string]any)
			for _, property := range slices.Sorted(maps.Keys(reversed)) {
				w.property(property, reversed[property], graph, func(predicate, other rdf.Term) { w.emit(other, predicate, subject, graph) })
			}
		case !strings.HasPrefix(key, "@"):
			w.property(key, value, graph, func(predicate, other rdf.Term) { w.emit(subject, predicate, other, graph) })
		}
	}
	return subject
}

func (w *jsonldWalker) property(name string, values any, graph rdf.Term, link func(predicate, other rdf.Term)) {
	predicate := w.allowed(rdf.IRI(w.asWritten(name)))
	for _, value := range asArray(values) {
		link(predicate, w.object(value, graph))
	}
}

func (w *jsonldWalker) object(value any, graph rdf.Term) rdf.Term {
	switch object, _ := value.(map[string]any); {
	case object == nil:
		return rdf.Term{}
	case isNode(object):
		return w.node(object, graph)
	case object["@list"] == nil:
		return w.allowed(w.literal(object))
	default:
		list := listBuilder{blanks: &w.blanks, emit: func(s, p, o rdf.Term) { w.emit(s, p, o, graph) }}
		for _, item := range asArray(object["@list"]) {
			list.add(w.object(item, graph))
		}
		return list.finish()
	}
}

func (w *jsonldWalker) resource(id any) rdf.Term {
	name, _ := id.(string)
	label, isBlank := strings.CutPrefix(name, "_:")
	switch {
	case !isBlank:
		return w.allowed(rdf.IRI(w.asWritten(name)))
	case !lex.ValidLabel(label): // any text is one here
		return rdf.Blank(madeUpLabel + "x" + hex.EncodeToString([]byte(label)))
	}
	return w.blanks.labelled(label)
}

// inJSONLD reports whether a term is well-formed, as JSON-LD's tests judge it.
func inJSONLD(t rdf.Term) bool {
	return lex.WellFormed(t) && (t.Kind() != rdf.KindIRI || strings.Count(t.Value(), "#") < 2)
}

func (w *jsonldWalker) allowed(t rdf.Term) rdf.Term {
	switch {
	case len(t.Value()) > lex.MaxTermBytes:
		w.err = cmp.Or(w.err, errors.New(lex.TooLong("term", lex.MaxTermBytes)))
	case inJSONLD(t):
		return t
	case t.Kind() == rdf.KindIRI:
		w.skipped("%s, which is not an absolute IRI", lex.Quote(t.Value()))
	default:
		w.skipped("%s, whose language or datatype is not well-formed", lex.Quote(t.String()))
	}
	return rdf.Term{}
}

func (w *jsonldWalker) literal(object map[string]any) rdf.Term {
	datatype, _ := object["@type"].(string)
	if datatype == "@json" {
		return rdf.Typed(string(appendCanonicalJSON(nil, object["@value"])), rdf.RDFNamespace+"JSON")
	}
	var t rdf.Term
	switch value := object["@value"].(type) {
	case bool:
		t = rdf.Boolean(value)
	case json.Number:
		t = rdf.Typed(value.String(), rdf.XSDInteger)
	case float64:
		if t = rdf.Double(value); value == math.Trunc(value) && math.Abs(value) < largestJSONInteger && datatype != rdf.XSDDouble {
			t = rdf.Typed(string(appendCanonicalJSON(nil, value)), rdf.XSDInteger)
		}
	case string:
		language, _ := object["@language"].(string)
		name, _ := object["@direction"].(string)
		direction, _ := rdf.ParseDirection(name)
		t = rdf.DirLangString(value, language, direction)
	}
	if datatype != "" {
		return rdf.Typed(t.Value(), w.asWritten(datatype))
	}
	return t
}

// appendCanonicalJSON follows RFC 8785, as an rdf:JSON literal must.
func appendCanonicalJSON(dst []byte, value any) []byte {
	separate := func(i int) []byte { return append(dst, ","[:min(i, 1)]...) }
	switch v := value.(type) {
	case string:
		return appendJSONString(dst, v)
	case []any:
		dst = append(dst, '[')
		for i, item := range v {
			dst = appendCanonicalJSON(separate(i), item)
		}
		return append(dst, ']')
	case map[string]any:
		dst = append(dst, '{')
		byUTF16 := func(a, b string) int { return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b))) }
		for i, key := range slices.SortedFunc(maps.Keys(v), byUTF16) {
			dst = appendCanonicalJSON(append(appendJSONString(separate(i), key), ':'), v[key])
		}
		return append(dst, '}')
	case float64:
		if v == 0 { // or -0
			return append(dst, '0')
		}
	}
	text, _ := json.Marshal(value) // it came from JSON
	return append(dst, text...)
}
