package syntax

import (
	"io"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
)

// turtleParser reads Turtle or TriG. Its methods are named for the productions
// of their grammars.
type turtleParser struct {
	*lex.Lexer
	trig   bool
	graph  rdf.Term
	blanks blankNodes
	yield  sink
}

func readTurtle(r io.Reader, f Format, o Options, yield sink) error {
	p := &turtleParser{Lexer: lex.FromReader(r, lex.Turtle), trig: f == TriG, graph: o.Graph, yield: yield}
	p.Base, p.Lenient = o.Base, o.Lenient
	for p.Token.Kind != lex.EOF {
		if !p.directive() {
			p.block()
		}
	}
	return p.Err()
}

func (p *turtleParser) emit(subject, predicate, object rdf.Term) {
	if p.Err() == nil && !p.yield(rdf.Quad{Subject: subject, Predicate: predicate, Object: object, Graph: p.graph}, nil) {
		p.Stop(errStopped)
	}
}

func (p *turtleParser) directive() bool {
	switch p.Token.Raw {
	case "@prefix":
		p.Next()
		p.DeclarePrefix()
	case "@base":
		p.Next()
		p.DeclareBase()
	case "@version":
		p.Next()
		p.DeclareVersion()
	default:
		return p.AcceptDeclaration()
	}
	p.Expect(".")
	return true
}

// subjectForm is how a subject was written, which decides what may follow it.
type subjectForm uint8

const (
	simpleNode    subjectForm = iota // may also name a graph
	describedNode                    // [ with properties ] or << a reified triple >>, which may stand alone
	listNode
)

// block reads a statement of triples or, in TriG, a graph.
func (p *turtleParser) block() {
	switch {
	case p.trig && p.Is("{"):
		p.wrappedGraph(p.graph)
	case p.trig && p.AcceptWord("GRAPH"):
		p.wrappedGraph(p.resource("a graph name"))
	default:
		subject, form := p.node("a subject or a directive")
		if p.Is("{") && form == simpleNode {
			if !p.trig {
				p.Fail("expected a predicate, found '{'; is this file TriG?")
			}
			p.wrappedGraph(subject)
			return
		}
		p.triples(subject, form)
		p.endTriples()
	}
}

func (p *turtleParser) wrappedGraph(name rdf.Term) {
	outer := p.graph
	p.graph = name
	p.Expect("{")
	for p.Before("}") {
		if p.triples(p.node("a subject or '}'")); !p.Is("}") {
			p.endTriples()
		}
	}
	p.Expect("}")
	p.graph = outer
}

func (p *turtleParser) triples(subject rdf.Term, form subjectForm) {
	if form != describedNode || p.atVerb() {
		p.predicateObjectList(subject)
	}
}

func (p *turtleParser) endTriples() {
	if !p.Accept(".") {
		p.Expected("'.', ';' or ','")
	}
}

func (p *turtleParser) atVerb() bool { return p.AtIRI() || p.AtTypeKeyword() }

func (p *turtleParser) predicateObjectList(subject rdf.Term) {
	for more := true; more; {
		predicate := p.Predicate()
		for another := true; another; another = p.Accept(",") {
			object := p.object()
			if p.emit(subject, predicate, object); p.Is("~") || p.Is("{|") {
				p.annotation(rdf.Triple(subject, predicate, object))
			}
		}
		more = false
		for p.Accept(";") {
			more = p.atVerb()
		}
	}
}

func (p *turtleParser) object() rdf.Term {
	if p.AtLiteral() {
		return p.Literal()
	}
	if p.Is("<<(") {
		return p.tripleTerm()
	}
	object, _ := p.node("an object")
	return object
}

// node reads anything but a literal or a triple term.
func (p *turtleParser) node(expected string) (t rdf.Term, form subjectForm) {
	switch {
	case p.AtIRI():
		t = p.IRI()
	case p.Token.Kind == lex.BlankLabel:
		t = p.blanks.labelled(p.Token.Text)
		p.Next()
	case p.Is("["):
		t = p.blanks.fresh()
		if p.Open("["); !p.Is("]") {
			form = describedNode
			p.predicateObjectList(t)
		}
		p.Close("]")
	case p.Is("("):
		return p.collection(), listNode
	case p.Is("<<"):
		return p.reifiedTriple(), describedNode
	default:
		p.Expected(expected)
	}
	return t, form
}

// resource reads an IRI, or a blank node without properties.
func (p *turtleParser) resource(expected string) rdf.Term {
	if p.Accept("[") {
		p.Expect("]")
		return p.blanks.fresh()
	}
	if !p.atResource() {
		p.Expected(expected)
	}
	t, _ := p.node(expected)
	return t
}

func (p *turtleParser) atResource() bool {
	return p.AtIRI() || p.Token.Kind == lex.BlankLabel || p.Is("[")
}

func (p *turtleParser) collection() rdf.Term {
	list := listBuilder{blanks: &p.blanks, emit: p.emit}
	for p.Open("("); p.Before(")"); {
		list.add(p.object())
	}
	p.Close(")")
	return list.finish()
}
