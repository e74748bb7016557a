package w3c

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/base/base/graph/rdf"
)

// Isomorphic reports whether two sets of quads are equal but for the labels of
// their blank nodes. Order and repetition do not count, and any term may stand
// in any place, so that solutions can be compared as quads too.
func Isomorphic(a, b []rdf.Quad) bool {
	seed := maphash.MakeSeed()
	return match(newColouring(a, seed), newColouring(b, seed))
}

// Text returns quads as sorted N-Quads, for the message of a failed test.
func Text(quads []rdf.Quad) string {
	lines := make([]string, len(quads))
	for i, q := range quads {
		lines[i] = q.String() + "\n"
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// colouring gives each blank node a hash of its surroundings. Only nodes of the
// same colour can correspond.
type colouring struct {
	quads  map[[4]rdf.Term]bool
	colour map[rdf.Term]uint64
	seed   maphash.Seed
}

func newColouring(quads []rdf.Quad, seed maphash.Seed) colouring {
	c := colouring{quads: map[[4]rdf.Term]bool{}, colour: map[rdf.Term]uint64{}, seed: seed}
	for _, terms := range flatten(quads) {
		c.quads[terms] = true
		for _, t := range terms {
			if t.Kind() == rdf.KindBlank {
				c.colour[t] = 0
			}
		}
	}
	return c
}

// flatten turns each triple term that has a blank node into a blank node itself,
// which names a graph of its parts.
func flatten(quads []rdf.Quad) (flat [][4]rdf.Term) {
	var node func(rdf.Term) rdf.Term
	node = func(t rdf.Term) rdf.Term {
		if t.Kind() != rdf.KindTriple || t.MapBlanks(func(rdf.Term) rdf.Term { return rdf.Term{} }) == t {
			return t
		}
		s, p, o := t.Triple()
		blank := rdf.Blank(t.Value())
		o = node(o)
		flat = append(flat, [4]rdf.Term{s, rdf.String(p.Value()), o, blank})
		return blank
	}
	for _, q := range quads {
		terms := [4]rdf.Term{q.Subject, q.Predicate, node(q.Object), q.Graph}
		flat = append(flat, terms)
	}
	return flat
}

// colouredQuad is a quad with colours in place of its blank nodes.
type colouredQuad [4]struct {
	term    rdf.Term
	isBlank bool
	colour  uint64
}

func (c colouring) paint(terms [4]rdf.Term) (q colouredQuad) {
	for i, t := range terms {
		if q[i].colour, q[i].isBlank = c.colour[t]; !q[i].isBlank {
			q[i].term = t
		}
	}
	return q
}

func (c colouring) painted() map[colouredQuad]int {
	counts := map[colouredQuad]int{}
	for terms := range c.quads {
		counts[c.paint(terms)]++
	}
	return counts
}

func (c colouring) classes() map[uint64][]rdf.Term {
	classes := map[uint64][]rdf.Term{}
	for node, colour := range c.colour {
		classes[colour] = append(classes[colour], node)
	}
	return classes
}

// refined recolours each node by its quads until no class splits further.
func (c colouring) refined() colouring {
	type occurrence struct {
		quad  colouredQuad
		place int
	}
	for {
		next := colouring{c.quads, map[rdf.Term]uint64{}, c.seed}
		for terms := range c.quads {
			for place, t := range terms {
				if t.Kind() == rdf.KindBlank {
					next.colour[t] += maphash.Comparable(c.seed, occurrence{c.paint(terms), place})
				}
			}
		}
		if len(next.classes()) <= len(c.classes()) {
			return next
		}
		c = next
	}
}

// marking gives one node a colour of its own.
func (c colouring) marking(node rdf.Term) colouring {
	c.colour = maps.Clone(c.colour)
	c.colour[node]++
	return c
}

// match tries each way to pair a node that refinement cannot tell from others.
func match(a, b colouring) bool {
	a, b = a.refined(), b.refined()
	if len(a.colour) != len(b.colour) || !maps.Equal(a.painted(), b.painted()) {
		return false
	}
	for colour, nodes := range a.classes() {
		if len(nodes) > 1 {
			return slices.ContainsFunc(b.classes()[colour], func(candidate rdf.Term) bool {
				return match(a.marking(nodes[0]), b.marking(candidate))
			})
		}
	}
	return true
}
