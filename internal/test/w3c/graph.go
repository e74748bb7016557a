package w3c

import "github.com/base/base/graph/rdf"

// Graph is a small graph to walk from node to node, such as a manifest or a
// result set written in RDF.
type Graph struct {
	quads   []rdf.Quad
	objects map[[2]rdf.Term][]Node // by subject and predicate
}

// Node is a term of a [Graph]. The zero Node has no properties.
type Node struct {
	rdf.Term
	graph *Graph
}

// NewGraph indexes quads, whatever graph they are in.
func NewGraph(quads []rdf.Quad) *Graph {
	g := &Graph{quads: quads, objects: map[[2]rdf.Term][]Node{}}
	for _, q := range quads {
		key := [2]rdf.Term{q.Subject, q.Predicate}
		g.objects[key] = append(g.objects[key], Node{q.Object, g})
	}
	return g
}

// Instances returns the nodes whose rdf:type is class.
func (g *Graph) Instances(class string) (nodes []Node) {
	for _, q := range g.quads {
		if q.Predicate == rdf.IRI(rdf.RDFType) && q.Object == rdf.IRI(class) {
			nodes = append(nodes, Node{q.Subject, g})
		}
	}
	return nodes
}

// All returns the values of a property, in the order of the document.
func (n Node) All(predicate string) []Node {
	if n.graph == nil {
		return nil
	}
	return n.graph.objects[[2]rdf.Term{n.Term, rdf.IRI(predicate)}]
}

// Get returns the first value of a property, or the zero Node.
func (n Node) Get(predicate string) Node {
	if all := n.All(predicate); len(all) > 0 {
		return all[0]
	}
	return Node{}
}

// List returns the items of the collection that starts at n.
func (n Node) List() (items []Node) {
	for ; !n.Get(rdf.RDFFirst).IsZero(); n = n.Get(rdf.RDFRest) {
		items = append(items, n.Get(rdf.RDFFirst))
	}
	return items
}
