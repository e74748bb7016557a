package syntax

import (
	"errors"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
)

// lineParser reads statements of N-Triples or N-Quads, a line at a time.
type lineParser struct {
	*lex.Lexer
	graphs bool
	// The IRIs last accepted in each place. Neighbouring lines repeat them, and
	// comparing is much cheaper than checking.
	subject, predicate, object, datatype, graph string
}

// anyLine reads a line by the full grammar. For a fault, a comment or an empty
// line the quad is zero.
func (p *lineParser) anyLine(line string) (q rdf.Quad, fault *lex.Error) {
	// Files joined with cat have byte order marks inside.
	if p.Reset(strings.TrimPrefix(line, "\uFEFF")); p.AcceptWord("VERSION") {
		p.DeclareVersion()
	} else if p.Token.Kind != lex.EOF {
		q = p.statement()
	}
	if p.Token.Kind != lex.EOF {
		p.Expected("the end of the line")
	}
	if errors.As(p.Err(), &fault) {
		return rdf.Quad{}, fault
	}
	return q, nil
}

func (p *lineParser) statement() (q rdf.Quad) {
	if p.Token.Kind == lex.AtWord || p.IsWord("PREFIX") || p.IsWord("BASE") {
		p.Fail("expected a subject, found %s; is this file Turtle or TriG?", lex.Quote(p.Token.Raw))
	}
	q.Subject, q.Predicate, q.Object = p.triple()
	if p.graphs && !p.Is(".") {
		q.Graph = p.resource("'.' or a graph name")
	} else if p.Token.Kind == lex.IRIRef {
		p.Fail("expected '.', found %s; is this file N-Quads?", lex.Quote(p.Token.Raw))
	}
	p.Expect(".")
	return q
}

func (p *lineParser) triple() (subject, predicate, object rdf.Term) {
	subject = p.resource("a subject: an IRI in '<' and '>', or a blank node")
	if p.Token.Kind != lex.IRIRef {
		p.Expected("a predicate: an IRI in '<' and '>'")
	}
	return subject, p.IRI(), p.anyObject()
}

func (p *lineParser) anyObject() rdf.Term {
	switch {
	case p.Is("<<("):
		p.OpenTriple()
		return p.CloseTriple(p.triple())
	case p.Token.Kind == lex.String && p.Token.Raw[0] == '"' && !strings.HasPrefix(p.Token.Raw, `"""`):
		return p.Literal()
	}
	return p.resource("an object: an IRI in '<' and '>', a blank node, a string in double quotes, or a triple term in '<<(' and ')>>'")
}

func (p *lineParser) resource(expected string) rdf.Term {
	if p.Token.Kind == lex.BlankLabel {
		defer p.Next()
		return rdf.Blank(p.Token.Text)
	}
	if p.Token.Kind != lex.IRIRef {
		p.Expected(expected)
	}
	return p.IRI()
}

// usualLine is a shortcut for valid UTF-8 laid out as programs write it, with
// one space after each term. It reports false for anything else, right or wrong.
func (p *lineParser) usualLine(line string, q *rdf.Quad) bool {
	q.Subject, line = usualResource(line, &p.subject)
	q.Predicate, line = usualResource(line, &p.predicate)
	if strings.HasPrefix(line, `"`) {
		q.Object, line = p.usualLiteral(line)
	} else {
		q.Object, line = usualResource(line, &p.object)
	}
	if line != "." && p.graphs {
		q.Graph, line = usualResource(line, &p.graph)
	}
	return line == "." && q.Predicate.Kind() == rdf.KindIRI
}

// usualResource returns the IRI or blank node that s starts with, and what
// follows its space. It gives up by returning nothing as the rest.
func usualResource(s string, last *string) (t rdf.Term, rest string) {
	written, rest, _ := strings.Cut(s, " ")
	if n := len(written); n > len("<>") && written[0] == '<' && written[n-1] == '>' {
		if iri := written[1 : n-1]; iri == *last || lex.IsAbsolute(iri) && lex.IRICharacters(iri) && lex.ValidPort(iri) {
			*last = iri
			return rdf.IRI(iri), rest
		}
	} else if label, ok := strings.CutPrefix(written, "_:"); ok && lex.ValidLabel(label) {
		return rdf.Blank(label), rest
	}
	return rdf.Term{}, ""
}

// usualLiteral is as usualResource, for a literal.
func (p *lineParser) usualLiteral(s string) (t rdf.Term, rest string) {
	end := closingQuote(s)
	if end < 0 {
		return rdf.Term{}, ""
	}
	text, bad := lex.Unescape(s[1:end])
	switch s = s[end+1:]; {
	case bad >= 0:
	case strings.HasPrefix(s, " "):
		return rdf.String(text), s[1:]
	case strings.HasPrefix(s, "^^<"):
		if datatype, rest := usualResource(s[len("^^"):], &p.datatype); !lex.NeedsTag(datatype.Value()) {
			return rdf.Typed(text, datatype.Value()), rest
		}
	case strings.HasPrefix(s, "@"):
		if language, rest, _ := strings.Cut(s[1:], " "); lex.WellFormedLanguage(language) {
			return rdf.LangString(text, language), rest
		}
	}
	return rdf.Term{}, ""
}

// closingQuote returns the index of the quote that ends the string at s[0], or -1.
func closingQuote(s string) int {
	for i := 1; ; i++ {
		next := strings.IndexByte(s[i:], '"')
		if next < 0 {
			return -1
		}
		i += next
		backslashes := 0
		for s[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i
		}
	}
}
