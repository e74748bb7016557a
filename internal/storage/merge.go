package storage

import (
	"cmp"
	"context"
	"slices"

	"github.com/base/base/graph/rdf"
)

// Merge returns a read-only view of several stores as one dataset. It has all
// of the largest, and of the others their graph names and the quads that match
// any of the patterns, in which a zero term is any and the graph is ignored.
// So it costs what those matches cost, and is valid while all the txs are.
func Merge(ctx context.Context, txs []*Tx, patterns []rdf.Quad) (*Tx, error) {
	if len(txs) == 0 {
		empty := newEmptyTx()
		empty.writable = false
		return empty, nil
	}
	largest := slices.MaxFunc(txs, func(a, b *Tx) int { return cmp.Compare(a.Len(), b.Len()) })
	var batch Batch
	for _, tx := range txs {
		if tx == largest {
			continue
		}
		for _, pattern := range tx.distinctPatterns(patterns) {
			if err := batch.addAll(ctx, tx.Quads(pattern, false)); err != nil {
				return nil, err
			}
		}
		if batch.graphs = append(batch.graphs, tx.GraphNames()...); tx.Err() != nil {
			return nil, tx.Err()
		}
	}
	if batch.Len() == 0 && len(batch.graphs) == 0 {
		return largest, largest.Err()
	}
	if largest.settle(); largest.Err() != nil {
		return nil, largest.Err()
	}
	merged := newTx(&version{
		pages: largest.cache.draft, state: largest.state, revision: largest.revision, cache: largest.cache.shared, committed: largest.cache.limit,
	}, true)
	merged.AddBatch(&batch)
	merged.writable = false
	return merged, merged.Err()
}

// distinctPatterns drops repeats, and spells language tags as tx does.
func (tx *Tx) distinctPatterns(patterns []rdf.Quad) (distinct []rdf.Quad) {
	seen := map[rdf.Quad]bool{}
	for _, pattern := range patterns {
		if pattern.Graph = (rdf.Term{}); pattern == (rdf.Quad{}) {
			return []rdf.Quad{pattern}
		}
		for _, id := range tx.Spellings(pattern.Object) {
			if pattern.Object = tx.Term(id); !seen[pattern] {
				seen[pattern], distinct = true, append(distinct, pattern)
			}
		}
	}
	return distinct
}

// rebuilt returns the same dataset in new, full pages, with no unused terms.
func (tx *Tx) rebuilt(ctx context.Context) (*Tx, error) {
	batch := Batch{graphs: tx.GraphNames()}
	if err := batch.addAll(ctx, tx.Quads(rdf.Quad{}, false)); err != nil {
		return nil, err
	}
	fresh := newEmptyTx()
	fresh.AddBatch(&batch)
	return fresh, cmp.Or(tx.Err(), fresh.Err())
}
