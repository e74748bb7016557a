package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage/pages"
)

// salvage stages every quad that any one index still holds and whose terms are
// all still in the dictionary.
func salvage(ctx context.Context, writer *pages.Writer) (*Batch, error) {
	var leaves []*block
	var terms []*termPage
	err := writer.Salvage(func(page []byte) {
		if b, ok := decodeBlock(page); ok && b.kind < orderCount {
			leaves = append(leaves, b)
		} else if p, ok := decodeTermPage(page); ok {
			terms = append(terms, p)
		}
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(terms, func(a, b *termPage) int { return cmp.Compare(a.first, b.first) })
	batch := new(Batch)
	for _, leaf := range leaves {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		for row := range leaf.rows {
			key := Order(leaf.kind).Quad(leaf.key(row))
			quad := rdf.Quad{
				Subject: salvageTerm(terms, key[0]), Predicate: salvageTerm(terms, key[1]),
				Object: salvageTerm(terms, key[2]), Graph: salvageTerm(terms, key[3]),
			}
			if quad.Valid() && quad.Graph.IsZero() == (key[3] == 0) {
				if err := batch.Add(quad); err != nil {
					return nil, err
				}
			}
		}
	}
	return batch, nil
}

// salvageTerm decodes an id from sorted pages, or returns zero.
func salvageTerm(terms []*termPage, id ID) rdf.Term {
	if n, ok := id.Integer(); ok {
		return rdf.Integer(n)
	}
	after, _ := slices.BinarySearchFunc(terms, id.place()+1, func(p *termPage, place uint64) int { return cmp.Compare(p.first, place) })
	if after == 0 || !terms[after-1].holds(id.place()) {
		return rdf.Term{}
	}
	return terms[after-1].term(id.place())
}
