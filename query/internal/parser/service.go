package parser

import (
	"strings"

	"github.com/base/base/internal/lex"
	"github.com/base/base/query/internal/algebra"
)

// use is a variable in a place where a constant could stand.
type use struct {
	algebra.Fragment
	offset int
}

func (p *parser) usedVariable(as algebra.Use) algebra.Var {
	if p.uses != nil {
		p.uses = append(p.uses, use{algebra.Fragment{Text: p.Token.Raw, Var: algebra.Var(p.Token.Text), Use: as}, p.Token.Offset})
	}
	return p.variable()
}

// service reads what follows SERVICE. Only the outermost needs its text, since
// the others are sent inside it.
func (p *parser) service() algebra.Pattern {
	s := &algebra.Service{Silent: p.AcceptWord("SILENT"), Name: p.varOrIRI()}
	if p.uses != nil {
		s.Pattern = p.groupGraphPattern()
		return s
	}
	start := p.Token.Offset
	p.uses = []use{}
	if s.Pattern = p.groupGraphPattern(); p.Err() == nil {
		s.Text = p.fragments(start, p.Token.Offset)
	}
	p.uses = nil
	return s
}

// fragments copies a stretch of the text that has been parsed, so that it stands
// on its own: IRIs are spelled out, and comments are left here.
func (p *parser) fragments(start, end int) (list []algebra.Fragment) {
	l := lex.FromString(p.text[start:end], lex.SPARQL)
	l.Base, l.Prefixes = p.Base, p.Prefixes
	var text strings.Builder
	uses := p.uses
	cut := func() {
		list, uses = append(list, algebra.Fragment{Text: text.String()}, uses[0].Fragment), uses[1:]
		text.Reset()
	}
	for previousEnd := 0; l.Token.Kind != lex.EOF; {
		token := l.Token
		if token.Offset > previousEnd {
			text.WriteByte(' ')
		}
		switch previousEnd = token.Offset + len(token.Raw); {
		case l.AtIRI():
			text.WriteString(l.IRI().String())
			continue
		case l.AcceptWord("BOUND"):
			l.Expect("(")
			uses[0].Text = "BOUND(" + uses[0].Text + ")"
			cut()
			l.Next()
		case len(uses) > 0 && uses[0].offset == start+token.Offset:
			cut()
		default:
			text.WriteString(token.Raw)
		}
		l.Next()
	}
	if l.Err() != nil {
		p.FailAt(start, "cannot spell out the IRIs of this pattern: %s", l.Err())
	}
	return append(list, algebra.Fragment{Text: text.String()})
}
