package syntax

import "github.com/base/base/graph/rdf"

func (p *turtleParser) tripleTerm() rdf.Term {
	p.OpenTriple()
	return p.CloseTriple(p.resource("an IRI or a blank node"), p.Predicate(), p.tripleTermObject())
}

func (p *turtleParser) tripleTermObject() rdf.Term {
	if p.AtLiteral() || p.Is("<<(") {
		return p.object()
	}
	return p.resource("an IRI, a blank node, a literal or a triple term")
}

// reifiedTriple reads << s p o ~ r >>, and returns the reifier.
func (p *turtleParser) reifiedTriple() rdf.Term {
	reifiedOr := func(other func() rdf.Term) rdf.Term {
		if p.Is("<<") {
			return p.reifiedTriple()
		}
		return other()
	}
	p.Open("<<")
	subject := reifiedOr(func() rdf.Term { return p.resource("an IRI, a blank node or a reified triple") })
	reifier := p.reifier(rdf.Triple(subject, p.Predicate(), reifiedOr(p.tripleTermObject)))
	p.Close(">>")
	return reifier
}

// reifier reads "~" and a name if they are there, and says that it reifies a triple.
func (p *turtleParser) reifier(triple rdf.Term) (reifier rdf.Term) {
	if p.Accept("~") && p.atResource() {
		reifier = p.resource("a reifier")
	} else {
		reifier = p.blanks.fresh()
	}
	p.Reify(triple)
	p.emit(reifier, rdf.IRI(rdf.RDFReifies), triple)
	return reifier
}

// annotation reads the reifiers and the blocks that follow a triple's object.
func (p *turtleParser) annotation(triple rdf.Term) {
	for p.Is("~") || p.Is("{|") {
		if reifier := p.reifier(triple); p.Is("{|") {
			p.Open("{|")
			p.predicateObjectList(reifier)
			p.Close("|}")
		}
	}
}
