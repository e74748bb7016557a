package storage

import (
	"context"
	"fmt"

	"github.com/base/base/internal/storage/pages"
)

// checker reads every structure of a transaction and compares them.
type checker struct {
	*Tx
	ctx       context.Context
	pageCount int
}

// check returns the first fault that it finds, and the number of pages in use.
func (tx *Tx) check(ctx context.Context) (pageCount int, err error) {
	c := &checker{Tx: tx, ctx: ctx}
	tags := c.dictionary()
	var sums [orderCount]uint64
	for o := range Order(orderCount) {
		c.tree(pageKind(o), func(key Key) { sums[o] += fingerprint(o.Quad(key)) })
		c.require(sums[o] == sums[SPOG] && tx.trees[o].count == tx.trees[SPOG].count, "the "+o.String()+" and SPOG indexes disagree")
	}
	known := func(id ID) bool {
		return id&tagMask == tagInteger || id != 0 && id.place() < uint64(len(tags)) && ID(tags[id.place()]) == id&tagMask
	}
	c.tree(kindGraphs, func(key Key) { c.require(known(key[0]), "a graph's name is not in the dictionary") })
	cursor, graph := tx.Cursor(GSPO), ID(0)
	for cursor.Seek(Key{}, 0); cursor.Next(); {
		key := cursor.Key()
		c.require(known(key[1]) && known(key[2]) && known(key[3]), "a quad's term is not in the dictionary")
		if key[0] != graph {
			graph = key[0]
			c.require(tx.HasGraph(graph), "a quad's graph is not listed")
		}
	}
	return c.pageCount, tx.Err()
}

func (c *checker) require(holds bool, fault string) {
	if !holds {
		c.cache.fail(pages.Damaged(fault))
	}
}

// dictionary checks that the pages of terms and the index of their hashes
// agree, and returns the tag of the term at each place.
func (c *checker) dictionary() (tags []uint8) {
	tags = []uint8{0}
	var inPages, inIndex uint64
	c.tree(kindTermPlaces, func(key Key) {
		page := c.cache.termPage(pages.Number(key[1]))
		if page == nil {
			return
		}
		c.pageCount++
		c.require(page.first == uint64(len(tags)) && page.first+uint64(page.count-1) == uint64(key[0]), "the dictionary's pages are out of order")
		for place := page.first; page.holds(place); place++ {
			term := page.term(place)
			id := dictionaryID(place, term.Kind())
			c.require(!term.IsZero(), "a term in the dictionary is malformed")
			inPages += fingerprint(Key{ID(hashTerm(term)), id})
			tags = append(tags, uint8(id&tagMask))
		}
	})
	c.tree(kindTermHashes, func(key Key) { inIndex += fingerprint(key) })
	c.require(inPages == inIndex && uint64(len(tags)-1) == c.termCount, "the dictionary and its index disagree")
	return tags
}

// tree checks a tree's order and counts, and visits its keys.
func (c *checker) tree(kind pageKind, visit func(Key)) {
	t := c.trees[kind]
	if t.count == 0 {
		return
	}
	var previous Key // no tree holds the zero key
	var walk func(node child, b *block)
	walk = func(node child, b *block) {
		if c.cache.fail(context.Cause(c.ctx)); b == nil || c.Err() != nil {
			return
		}
		c.pageCount++
		count := b.rows
		if !b.isLeaf() {
			count = b.keysBefore(b.rows)
		}
		c.require(count == node.count && b.last == node.last && (b.kind == kind || !b.isLeaf()),
			fmt.Sprintf("page %d is not what its parent describes", node.page))
		for row := range b.rows {
			if b.isLeaf() {
				key := b.key(row)
				c.require(compareKeys(previous, key) < 0, "an index is out of order")
				previous = key
				visit(key)
			} else {
				_, below := c.cache.childOf(node.page, b, row)
				walk(b.child(row), below)
			}
		}
	}
	if root := c.cache.block(t.root); root != nil {
		walk(child{last: root.last, page: t.root, count: t.count}, root)
	}
}

// fingerprint mixes a key, so that equal sums mean equal sets of keys.
func fingerprint(key Key) (hash uint64) {
	for _, id := range key {
		hash = (hash ^ uint64(id)) * 0x9e3779b97f4a7c15
		hash ^= hash >> 29
	}
	return hash
}
