package storage

import (
	"iter"
	"math"

	"github.com/base/base/graph/rdf"
)

// Match yields the quads that have each term of pattern that is not zero. With
// defaultGraph set, a zero graph means the default graph instead of any.
func (tx *Tx) Match(pattern rdf.Quad, defaultGraph bool) iter.Seq[Key] {
	return func(yield func(Key) bool) { tx.match(&pattern, defaultGraph, yield) }
}

func (tx *Tx) match(pattern *rdf.Quad, defaultGraph bool, yield func(Key) bool) {
	wanted, bound, known := tx.encode(pattern, defaultGraph)
	if !known {
		return
	}
	order, n := tx.narrowestIndex(wanted, bound)
	cursor, writes := tx.Cursor(order), tx.writes
	for cursor.Seek(order.Key(wanted), n); cursor.Next(); {
		key := cursor.prefix
		for column := n; column < len(key); column++ {
			key[column] = cursor.At(column)
		}
		quad := order.Quad(key)
		masked := Key{quad[0] * bound[0], quad[1] * bound[1], quad[2] * bound[2], quad[3] * bound[3]}
		if masked == wanted && (!yield(quad) || !tx.unwrittenSince(writes)) {
			return
		}
	}
}

// Count returns how many quads [Tx.Match] yields. It reads none of them if an
// index starts with just the bound columns.
func (tx *Tx) Count(pattern rdf.Quad, defaultGraph bool) (count int) {
	wanted, bound, known := tx.encode(&pattern, defaultGraph)
	if order, n := tx.narrowestIndex(wanted, bound); known && n == int(bound[0]+bound[1]+bound[2]+bound[3]) {
		return tx.CountPrefix(order, order.Key(wanted), n)
	}
	for range tx.Match(pattern, defaultGraph) {
		count++
	}
	return count
}

// encode returns a pattern's ids, and 1 in each column that must match.
func (tx *Tx) encode(pattern *rdf.Quad, defaultGraph bool) (wanted, bound Key, known bool) {
	for i, term := range [...]rdf.Term{pattern.Subject, pattern.Predicate, pattern.Object, pattern.Graph} {
		if term.IsZero() && (i < 3 || !defaultGraph) {
			continue
		}
		if wanted[i], known = tx.Lookup(term); !known {
			return wanted, bound, false
		}
		bound[i] = 1
	}
	return wanted, bound, true
}

// narrowestIndex returns the index and prefix length that leave the fewest keys
// to read. It counts only when no index starts with all the bound columns.
func (tx *Tx) narrowestIndex(wanted, bound Key) (best Order, length int) {
	var lengths [orderCount]int
	for order := range Order(orderCount) {
		n := &lengths[order]
		for arranged := order.Key(bound); *n < len(arranged) && arranged[*n] != 0; {
			*n++
		}
		if *n == int(bound[0]+bound[1]+bound[2]+bound[3]) {
			return order, *n
		}
	}
	fewest := math.MaxInt
	for order := range Order(orderCount) {
		n := lengths[order]
		if count := tx.Estimate(order, order.Key(wanted), n); count < fewest || count == fewest && n > length {
			best, length, fewest = order, n, count
		}
	}
	return best, length
}

// Quads is [Tx.Match], decoded. A failure of tx is its last item.
func (tx *Tx) Quads(pattern rdf.Quad, defaultGraph bool) iter.Seq2[rdf.Quad, error] {
	return func(yield func(rdf.Quad, error) bool) {
		pattern := pattern // stays on the stack
		var previous Key
		given := [...]rdf.Term{pattern.Subject, pattern.Predicate, pattern.Object, pattern.Graph}
		terms, wanted := given, true
		tx.match(&pattern, defaultGraph, func(key Key) bool {
			for i, id := range key {
				if id != previous[i] && given[i].IsZero() {
					terms[i] = tx.Term(id)
				}
			}
			if previous = key; tx.Err() != nil {
				return false
			}
			wanted = yield(rdf.Quad{Subject: terms[0], Predicate: terms[1], Object: terms[2], Graph: terms[3]}, nil)
			return wanted
		})
		if err := tx.Err(); err != nil && wanted {
			yield(rdf.Quad{}, err)
		}
	}
}
