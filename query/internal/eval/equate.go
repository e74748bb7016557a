package eval

import (
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/dataset"
	"github.com/base/base/query/internal/expr"
	"github.com/base/base/query/internal/plan"
)

const (
	// unaidedRows pass an Equate before it reads a pattern's objects to help them.
	unaidedRows = 8
	// bucketEntrySize is about what a Go map spends on a bucket and its id.
	bucketEntrySize = 128
)

func (m *machine) equate(o *plan.Equate, next step) step {
	sides := [2]equals{{machine: m, source: o.Sources[0]}, {machine: m, source: o.Sources[1]}}
	return func() bool {
		side := 1
		if m.row[o.Slots[0]] == 0 && !o.OneWay {
			side = 0
		}
		id, to := m.row[o.Slots[1-side]], o.Slots[side]
		if id == 0 || m.row[to] != 0 {
			return next()
		}
		candidates, known := []storage.ID{id}, true
		if kind := m.data.Kind(id); kind == rdf.KindTriple {
			known = false
		} else if kind == rdf.KindLiteral && !plan.EqualsOnlyItself(m.data.Term(id)) {
			candidates, known = sides[side].of(id)
		}
		if !known {
			return next()
		}
		more := m.budget.Alive()
		for i := 0; i < len(candidates) && more; i++ {
			m.row[to] = candidates[i]
			more = next()
		}
		m.row[to] = 0
		return more
	}
}

// equals finds, among a pattern's objects, those that may equal a value which
// has several spellings, as 1, 01 and 1.0 do.
type equals struct {
	*machine
	source  *plan.Scan // nil when they cannot be told
	asked   int
	buckets map[expr.Bucket][]storage.ID
}

// of returns all that equal a term, and perhaps others.
func (e *equals) of(id storage.ID) (candidates []storage.ID, known bool) {
	if e.asked++; e.source != nil && e.asked == unaidedRows {
		e.buckets = e.read()
	}
	if e.buckets == nil {
		return nil, false
	}
	bucket, ok := e.decode(id).Bucket()
	return e.buckets[bucket], ok
}

// read returns nil if the objects are too many, or one has no bucket.
func (e *equals) read() map[expr.Bucket][]storage.ID {
	predicate := e.source.Places[dataset.Predicate].ID
	count := e.data.Count(storage.Key{dataset.Predicate: predicate})
	if !e.budget.Affords(count * bucketEntrySize) {
		return nil
	}
	e.budget.Charge(count * bucketEntrySize)
	buckets, previous := map[expr.Bucket][]storage.ID{}, storage.ID(0)
	cursor := e.data.Tx.Cursor(storage.POSG)
	for cursor.Seek(storage.Key{predicate}, 1); e.budget.Alive() && cursor.Next(); {
		if id := cursor.At(1); id != previous && id.IsLiteral() {
			bucket, ok := e.decode(id).Bucket()
			if !ok {
				return nil
			}
			buckets[bucket], previous = append(buckets[bucket], id), id
		}
	}
	return buckets
}
