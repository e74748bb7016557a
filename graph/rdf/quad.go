package rdf

// Quad is a triple in a graph. A zero Graph is the default graph.
type Quad struct {
	Subject, Predicate, Object, Graph Term
}

// Valid reports whether each term is of a kind that RDF allows in its place.
func (q Quad) Valid() bool {
	return q.Subject.isResource() &&
		q.Predicate.kind == KindIRI &&
		q.Object.kind != KindNone &&
		(q.Graph.isResource() || q.Graph.IsZero())
}

func (t Term) isResource() bool { return t.kind == KindIRI || t.kind == KindBlank }

// String returns q as a line of N-Quads, without the line end.
func (q Quad) String() string { return string(q.Append(nil)) }

// Append appends what [Quad.String] returns to dst.
func (q Quad) Append(dst []byte) []byte {
	dst = append(q.Subject.Append(dst), ' ')
	dst = append(q.Predicate.Append(dst), ' ')
	dst = append(q.Object.Append(dst), ' ')
	if !q.Graph.IsZero() {
		dst = append(q.Graph.Append(dst), ' ')
	}
	return append(dst, '.')
}
