package syntax

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
)

const indent = "    "

// turtleLayout lays quads out as Turtle or TriG. Each quad is left unfinished,
// since its punctuation depends on the next.
type turtleLayout struct {
	prefixes []prefix // sorted by name
	last     rdf.Quad
}

type prefix struct{ name, namespace string }

func sortedPrefixes(prefixes map[string]string) (sorted []prefix) {
	for _, name := range slices.Sorted(maps.Keys(prefixes)) {
		sorted = append(sorted, prefix{name, prefixes[name]})
	}
	return sorted
}

func (l *turtleLayout) check(q rdf.Quad) error {
	plain := func(t rdf.Term) bool {
		return (t.Kind() != rdf.KindIRI || lex.IRICharacters(t.Value())) && lex.IRICharacters(t.Datatype())
	}
	if !plain(q.Subject) || !plain(q.Predicate) || !lex.AllLeaves(q.Object, plain) || !plain(q.Graph) {
		return errors.New("cannot hold an IRI with a space, a quote or a brace")
	}
	return nil
}

func (l *turtleLayout) appendQuad(dst []byte, q rdf.Quad) []byte {
	margin := ""
	if !q.Graph.IsZero() {
		margin = indent
	}
	switch {
	case l.last.Subject.IsZero() || q.Graph != l.last.Graph:
		dst = l.appendGraphStart(dst, q.Graph)
		dst = l.appendSubject(append(dst, margin...), q)
	case q.Subject != l.last.Subject:
		dst = l.appendSubject(append(append(dst, " .\n\n"...), margin...), q)
	case q.Predicate != l.last.Predicate:
		dst = l.appendPredicate(append(append(dst, " ;\n"+indent...), margin...), q)
	default:
		dst = append(dst, ", "...)
	}
	l.last = q
	return l.appendTerm(dst, q.Object)
}

// appendGraphStart ends the graph before, or else starts the document.
func (l *turtleLayout) appendGraphStart(dst []byte, graph rdf.Term) []byte {
	if !l.last.Subject.IsZero() {
		dst = append(l.appendEnd(dst), '\n')
	} else if len(l.prefixes) > 0 {
		for _, p := range l.prefixes {
			dst = fmt.Appendf(dst, "@prefix %s: <%s> .\n", p.name, p.namespace)
		}
		dst = append(dst, '\n')
	}
	if graph.IsZero() {
		return dst
	}
	return append(l.appendTerm(dst, graph), " {\n"...)
}

func (l *turtleLayout) appendEnd(dst []byte) []byte {
	if !l.last.Subject.IsZero() {
		dst = append(dst, " .\n"...)
	}
	if !l.last.Graph.IsZero() {
		dst = append(dst, "}\n"...)
	}
	return dst
}

func (l *turtleLayout) appendSubject(dst []byte, q rdf.Quad) []byte {
	return l.appendPredicate(append(l.appendTerm(dst, q.Subject), ' '), q)
}

func (l *turtleLayout) appendPredicate(dst []byte, q rdf.Quad) []byte {
	if q.Predicate.Value() == rdf.RDFType {
		return append(dst, "a "...)
	}
	return append(l.appendTerm(dst, q.Predicate), ' ')
}

func (l *turtleLayout) appendTerm(dst []byte, t rdf.Term) []byte {
	switch datatype := t.Datatype(); {
	case t.Kind() == rdf.KindIRI:
		return l.appendIRI(dst, t.Value())
	case t.Kind() == rdf.KindTriple:
		var q rdf.Quad
		q.Subject, q.Predicate, q.Object = t.Triple()
		return append(l.appendTerm(l.appendSubject(append(dst, "<<( "...), q), q.Object), " )>>"...)
	case t.Kind() == rdf.KindBlank || t.Language() != "" || datatype == rdf.XSDString:
		return t.Append(dst)
	case lex.StandsBare(t):
		return append(dst, t.Value()...)
	default:
		return l.appendIRI(append(rdf.String(t.Value()).Append(dst), "^^"...), datatype)
	}
}

// appendIRI uses the prefix that leaves the shortest name without escapes.
func (l *turtleLayout) appendIRI(dst []byte, iri string) []byte {
	var best prefix
	for _, p := range l.prefixes {
		local, ok := strings.CutPrefix(iri, p.namespace)
		if ok && len(p.namespace) > len(best.namespace) && lex.ValidLocalName(local) {
			best = p
		}
	}
	if best.namespace == "" {
		return rdf.IRI(iri).Append(dst)
	}
	return append(append(append(dst, best.name...), ':'), iri[len(best.namespace):]...)
}
