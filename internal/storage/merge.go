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
	var graphs []rdf.Term
	for _, tx := range txs {
		if tx == largest {
			continue
		}
		for _, pattern := range tx.distinctPatterns(patterns) {
			if err := batch.addAll(ctx, tx.Quads(tx.Match(pattern, false))); err != nil {
				return nil, err
			}
		}
		if graphs = append(graphs, tx.graphTerms()...); tx.Err() != nil {
			return nil, tx.Err()
		}
	}
	if batch.Len() == 0 && len(graphs) == 0 {
		return largest, largest.Err()
	}
	if largest.settle(); largest.Err() != nil {
		return nil, largest.Err()
	}
	merged := newTx(largest.cache.draft, largest.state, largest.revision, true)
	merged.load(&batch, graphs)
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

func (tx *Tx) graphTerms() (names []rdf.Term) {
	for _, id := range tx.NamedGraphs() {
		names = append(names, tx.Term(id))
	}
	return names
}

// load adds quads and graph names that came from another dictionary.
func (tx *Tx) load(batch *Batch, graphs []rdf.Term) {
	tx.AddBatch(batch)
	names := make([]Key, len(graphs))
	for i, name := range graphs {
		names[i][0] = tx.Intern(name)
	}
	tx.edit(kindGraphs, sortKeys(names), false)
	tx.settle()
}

// rebuilt returns the same dataset in new, full pages, with no unused terms.
func (tx *Tx) rebuilt(ctx context.Context) (*Tx, error) {
	var batch Batch
	if err := batch.addAll(ctx, tx.Quads(tx.Match(rdf.Quad{}, false))); err != nil {
		return nil, err
	}
	fresh := newEmptyTx()
	fresh.load(&batch, tx.graphTerms())
	return fresh, cmp.Or(tx.Err(), fresh.Err())
}
