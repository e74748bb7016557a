package syntax

import (
	"errors"
	"fmt"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
)

// jsonldLayout writes the expanded form, which needs no context. Each run of
// quads about a subject is one object, left unfinished until the next quad.
type jsonldLayout struct {
	last rdf.Quad
	keys map[rdf.Term]bool // the predicates of the open object, which may not come again
}

func (l *jsonldLayout) check(q rdf.Quad) error {
	if q.Object.Kind() == rdf.KindTriple {
		return errors.New("has no triple terms")
	}
	for _, t := range [...]rdf.Term{q.Subject, q.Predicate, q.Object, q.Graph} {
		if !t.IsZero() && !inJSONLD(t) {
			return fmt.Errorf("would drop %s, which is not well-formed", lex.Quote(t.String()))
		}
	}
	return nil
}

func (l *jsonldLayout) appendQuad(dst []byte, q rdf.Quad) []byte {
	switch {
	case l.last.Subject.IsZero():
		dst = l.appendNode(appendGraphObject(append(dst, "[\n"...), q.Graph), q)
	case q.Graph != l.last.Graph:
		dst = l.appendNode(appendGraphObject(append(l.appendGraphEnd(dst), ",\n"...), q.Graph), q)
	case q.Subject == l.last.Subject && q.Predicate == l.last.Predicate:
		dst = append(dst, ", "...)
	case q.Subject == l.last.Subject && !l.keys[q.Predicate]:
		dst = l.appendKey(append(dst, ']'), q.Predicate)
	default:
		dst = l.appendNode(append(dst, "]},\n"...), q)
	}
	l.last = q
	return appendValueObject(dst, q.Object)
}

func (l *jsonldLayout) appendEnd(dst []byte) []byte {
	if l.last.Subject.IsZero() {
		return append(dst, "[]\n"...)
	}
	return append(l.appendGraphEnd(dst), "\n]\n"...)
}

func appendGraphObject(dst []byte, graph rdf.Term) []byte {
	if graph.IsZero() {
		return dst
	}
	return append(appendID(dst, graph), ", \"@graph\": [\n"...)
}

func (l *jsonldLayout) appendGraphEnd(dst []byte) []byte {
	if dst = append(dst, "]}"...); l.last.Graph.IsZero() {
		return dst
	}
	return append(dst, "\n]}"...)
}

func (l *jsonldLayout) appendNode(dst []byte, q rdf.Quad) []byte {
	l.keys = map[rdf.Term]bool{}
	return l.appendKey(appendID(dst, q.Subject), q.Predicate)
}

func (l *jsonldLayout) appendKey(dst []byte, predicate rdf.Term) []byte {
	l.keys[predicate] = true
	return append(appendJSONString(append(dst, ",\n  "...), predicate.Value()), ": ["...)
}

// appendID opens the object of an IRI or a blank node.
func appendID(dst []byte, node rdf.Term) []byte {
	id := node.Value()
	if node.Kind() == rdf.KindBlank {
		id = node.String()
	}
	return appendJSONString(append(dst, `{"@id": `...), id)
}

func appendValueObject(dst []byte, t rdf.Term) []byte {
	if t.Kind() != rdf.KindLiteral {
		return append(appendID(dst, t), '}')
	}
	dst = appendJSONString(append(dst, `{"@value": `...), t.Value())
	if t.Language() != "" {
		dst = appendJSONString(append(dst, `, "@language": `...), t.Language())
	} else if t.Datatype() != rdf.XSDString {
		dst = appendJSONString(append(dst, `, "@type": `...), t.Datatype())
	}
	if t.Direction() != rdf.NoDirection {
		dst = appendJSONString(append(dst, `, "@direction": `...), t.Direction().String())
	}
	return append(dst, '}')
}

// appendJSONString escapes only what it must, as RFC 8785 asks and encoding/json does not.
func appendJSONString(dst []byte, text string) []byte {
	const short, letters = "\"\\\b\f\n\r\t", `"\bfnrt`
	dst = append(dst, '"')
	for _, c := range []byte(text) {
		if c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if i := strings.IndexByte(short, c); i >= 0 {
			dst = append(dst, '\\', letters[i])
		} else {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		}
	}
	return append(dst, '"')
}
