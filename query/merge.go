package query

import (
	"context"
	"errors"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/algebra"
)

// merge returns one transaction that has all that the query can see of txs.
func (q *Query) merge(ctx context.Context, bindings Bindings, txs []*graph.Tx) (*storage.Tx, error) {
	if len(txs) == 0 {
		return nil, errors.New("a query needs a transaction to read")
	}
	var filled []*storage.Tx
	for _, tx := range txs {
		tx := (*storage.Tx)(tx)
		if len(txs) > 1 && (tx.Len() > 0 || len(tx.NamedGraphs()) > 0 || tx.Err() != nil) {
			filled = append(filled, tx)
		}
	}
	switch len(filled) {
	case 0:
		return (*storage.Tx)(txs[0]), nil
	case 1:
		return filled[0], nil
	}
	r := reach{bindings: bindings, seen: map[rdf.Quad]bool{}}
	if q.Form() == Describe {
		r.add(rdf.Quad{})
	}
	algebra.Walk(q.parsed.Pattern, r.visit)
	if r.seen[rdf.Quad{}] {
		r.patterns = []rdf.Quad{{}}
	}
	return storage.Merge(ctx, filled, r.patterns)
}

// reach collects patterns that between them match every quad a query can read.
type reach struct {
	bindings Bindings
	patterns []rdf.Quad
	seen     map[rdf.Quad]bool
}

func (r *reach) add(pattern rdf.Quad) {
	if !r.seen[pattern] {
		r.seen[pattern], r.patterns = true, append(r.patterns, pattern)
	}
}

// term returns the one term that a node matches, or zero.
func (r *reach) term(n algebra.Node) rdf.Term {
	if n.IsVar() {
		n.Term = r.bindings[string(n.Var)]
	}
	if storage.HasLanguage(n.Term) {
		return rdf.Term{}
	}
	return n.Term
}

func (r *reach) visit(p algebra.Pattern) bool {
	switch p := p.(type) {
	case *algebra.BGP:
		for _, t := range p.Triples {
			r.add(rdf.Quad{Subject: r.term(t.Subject), Predicate: r.term(t.Predicate), Object: r.term(t.Object)})
		}
	case *algebra.Path:
		anchored := !r.term(p.Subject).IsZero() || !r.term(p.Object).IsZero()
		r.path(p.Path, anchored)
	case *algebra.Service:
		return false
	}
	return true
}

// path adds the predicates of a path. A path of no steps that is not anchored to
// a constant matches every node.
func (r *reach) path(path algebra.PropertyPath, anchored bool) {
	switch p := path.(type) {
	case *algebra.Link:
		r.add(rdf.Quad{Predicate: p.Predicate})
	case *algebra.Inverse:
		r.path(p.Path, anchored)
	case *algebra.OneOrMore:
		r.path(p.Path, anchored)
	case *algebra.ZeroOrMore:
		r.optionalPath(p.Path, anchored)
	case *algebra.ZeroOrOne:
		r.optionalPath(p.Path, anchored)
	case *algebra.Sequence:
		for _, part := range p.Paths {
			r.path(part, false)
		}
	case *algebra.Alternative:
		for _, part := range p.Paths {
			r.path(part, anchored)
		}
	default:
		r.add(rdf.Quad{})
	}
}

func (r *reach) optionalPath(path algebra.PropertyPath, anchored bool) {
	if !anchored {
		r.add(rdf.Quad{})
	}
	r.path(path, anchored)
}
