package parser

import (
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/query/internal/algebra"
)

// dataBlock reads what follows VALUES.
func (p *parser) dataBlock() *algebra.Values {
	values, bare := &algebra.Values{}, p.atVar()
	if bare {
		values.Vars = []algebra.Var{p.variable()}
	} else {
		values.Vars = p.dataVars()
	}
	p.Open("{")
	for p.Before("}") {
		if !bare {
			p.Open("(")
		}
		var row []rdf.Term
		for i := 0; i < len(values.Vars) && p.Err() == nil; i++ {
			row = append(row, p.dataBlockValue(values.Vars[i]))
		}
		values.Rows = append(values.Rows, row)
		if !bare {
			p.Close(")")
		}
	}
	p.Close("}")
	return values
}

func (p *parser) dataVars() []algebra.Var {
	var vars algebra.VarSet
	p.Open("(")
	for p.Before(")") {
		if p.Token.Kind == lex.Variable && vars.Has(algebra.Var(p.Token.Text)) {
			p.Expected("a variable that is not yet in the list")
		}
		vars.Add(p.variable())
	}
	p.Close(")")
	return vars.List()
}

func (p *parser) dataBlockValue(v algebra.Var) rdf.Term {
	switch {
	case p.AtIRI():
		return p.IRI()
	case p.AtLiteral():
		return p.Literal()
	case p.Is("<<("):
		return p.tripleTerm(&block{clause: "VALUES", strict: true, noVars: true, noBlanks: true}).Term
	case !p.AcceptWord("UNDEF"):
		p.Expected("an IRI, a literal, a triple term or UNDEF for ?" + string(v))
	}
	return rdf.Term{}
}
