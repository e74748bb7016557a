package storage

import "github.com/base/base/internal/storage/pages"

// tree is a set of keys: a copy-on-write B+tree whose branches count the keys
// below them, so the size of any range takes two descents. The zero tree is empty.
type tree struct {
	root  pages.Number
	count int
}

// leafFor returns the leaf that holds the first key at or after a prefix, or
// with beyond set the first key after it, and the rank of that leaf's first key.
// When there is no such key, the result is the last leaf or nil.
func (t tree) leafFor(cache *pageCache, prefix *Key, n int, beyond bool) (leaf *block, rank int) {
	if t.count == 0 {
		return nil, 0
	}
	number, b := t.root, cache.block(t.root)
	for b != nil && !b.isLeaf() {
		var row int
		if beyond {
			_, row = b.bounds(prefix, n)
		} else {
			row = b.start(prefix, n)
		}
		row = min(row, b.rows-1)
		rank += b.keysBefore(row)
		number, b = cache.childOf(number, b, row)
	}
	return b, rank
}

// leafAt returns the leaf that holds the key of the given rank, or nil, and the
// rank of that leaf's first key.
func (t tree) leafAt(cache *pageCache, wanted int) (leaf *block, rank int) {
	if wanted < 0 || wanted >= t.count {
		return nil, 0
	}
	number, b := t.root, cache.block(t.root)
	for b != nil && !b.isLeaf() {
		row := b.columns[totalColumn].firstAtLeast(ID(wanted-rank+1), 0, b.rows-1)
		rank += b.keysBefore(row)
		number, b = cache.childOf(number, b, row)
	}
	if b != nil && (wanted < rank || wanted >= rank+b.rows) {
		cache.fail(errMalformed(number))
		return nil, 0
	}
	return b, rank
}

// span returns the rank of the first key with a prefix, and how many have it.
func (t tree) span(cache *pageCache, prefix *Key, n int) (first, count int) {
	if n == 0 {
		return 0, t.count
	}
	leaf, rank := t.leafFor(cache, prefix, n, false)
	if leaf == nil {
		return 0, 0
	}
	low, high := leaf.bounds(prefix, n)
	first = rank + low
	if high == leaf.rows {
		if leaf, rank = t.leafFor(cache, prefix, n, true); leaf == nil {
			return 0, 0
		}
		_, high = leaf.bounds(prefix, n)
	}
	return first, rank + high - first
}

func (t tree) keyAt(cache *pageCache, rank int) Key {
	leaf, first := t.leafAt(cache, rank)
	if leaf == nil {
		return Key{}
	}
	return leaf.key(rank - first)
}
