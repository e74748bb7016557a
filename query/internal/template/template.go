// Package template fills in the templates of CONSTRUCT, DELETE and INSERT. Call
// [Compile], plan for the variables that it lists, then [Template.Fill].
package template

import (
	"slices"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/dataset"
	"github.com/base/base/query/internal/eval"
)

// Variables numbers the variables of one or more templates.
type Variables struct {
	// List is what the plan must have as its outputs.
	List    []algebra.Var
	numbers map[algebra.Var]int
}

func (v *Variables) number(name algebra.Var) int {
	n, ok := v.numbers[name]
	if !ok {
		if v.numbers == nil {
			v.numbers = map[algebra.Var]int{}
		}
		n, v.List = len(v.List), append(v.List, name)
		v.numbers[name] = n
	}
	return n
}

// Template makes quads from solutions.
type Template struct {
	data   *dataset.Dataset
	quads  [][4]place
	blanks []storage.ID // those of the current solution
}

// place is a plan's output, a blank node of the template, or a constant.
type place struct {
	output, blank int // each plus one
	id            storage.ID
}

// Compile prepares a template, and adds its variables to vars.
func Compile(d *dataset.Dataset, quads []algebra.Quad, vars *Variables) *Template {
	t := &Template{data: d, quads: make([][4]place, len(quads))}
	blanks := map[rdf.Term]int{}
	for i, quad := range quads {
		for position, node := range [4]algebra.Node{quad.Subject, quad.Predicate, quad.Object, quad.Graph} {
			switch p := &t.quads[i][position]; {
			case node.IsVar():
				p.output = vars.number(node.Var) + 1
			case node.Term.Kind() == rdf.KindBlank:
				if blanks[node.Term] == 0 {
					blanks[node.Term] = len(blanks) + 1
				}
				p.blank = blanks[node.Term]
			default:
				p.id = d.ID(node.Term)
			}
		}
	}
	t.blanks = make([]storage.ID, len(blanks))
	return t
}

// Fill yields the template's quads for a solution, but for those that have an
// unbound variable or are not RDF. It reports whether yield wants more.
func (t *Template) Fill(s eval.Solution, yield func(storage.Key) bool) bool {
	for i := range t.blanks {
		t.blanks[i] = t.data.Temporary(storage.NewBlank())
	}
	for i := range t.quads {
		if key, ok := t.quad(&t.quads[i], s); ok && !yield(key) {
			return false
		}
	}
	return true
}

func (t *Template) quad(places *[4]place, s eval.Solution) (key storage.Key, valid bool) {
	for position, p := range places {
		switch {
		case p.output > 0:
			if key[position] = s.ID(p.output - 1); key[position] == 0 {
				return key, false
			}
		case p.blank > 0:
			key[position] = t.blanks[p.blank-1]
		default:
			key[position] = p.id
		}
	}
	kinds := []rdf.Kind{t.data.Kind(key[dataset.Subject]), t.data.Kind(key[dataset.Graph])}
	return key, t.data.Kind(key[dataset.Predicate]) == rdf.KindIRI && !slices.Contains(kinds, rdf.KindLiteral)
}
