package storage

// Cursor walks the keys of an index that share a prefix, in order. Seek it
// before use, and do not use it after a write. A read fault ends it early, so
// check [Tx.Err] before trusting what it gave.
type Cursor struct {
	tx   *Tx
	kind pageKind
	tree tree // as it was when leaf was found

	prefix Key
	n      int

	leaf      *block
	rank      int // of the leaf's first key
	next, end int // the rows of the leaf still to give
}

// Seek starts on the keys whose first n columns are those of prefix.
func (c *Cursor) Seek(prefix Key, n int) {
	c.prefix, c.n = prefix, n
	if c.find(n) {
		c.next, c.end = c.leaf.bounds(&c.prefix, n)
	}
}

// SeekFrom is like [Cursor.Seek], but leaves out the keys before from.
func (c *Cursor) SeekFrom(from Key, n int) {
	c.prefix, c.n = from, n
	if c.find(len(from)) {
		c.next, _ = c.leaf.bounds(&c.prefix, len(from))
		_, c.end = c.leaf.bounds(&c.prefix, n)
	}
}

// find moves to the leaf where the first n columns of the prefix would start,
// which is often the one in hand.
func (c *Cursor) find(n int) bool {
	if c.kind < orderCount {
		c.tx.indexFor(Order(c.kind), &c.prefix, c.n)
	}
	if now := c.tx.trees[c.kind]; now != c.tree {
		c.tree, c.leaf = now, nil
	}
	if c.leaf == nil || comparePrefix(&c.leaf.last, &c.prefix, n) < 0 ||
		c.rank > 0 && comparePrefix(&c.leaf.first, &c.prefix, n) >= 0 {
		c.leaf, c.rank = c.tree.leafFor(&c.tx.cache, &c.prefix, n, false)
	}
	c.next, c.end = 0, 0
	return c.leaf != nil
}

// Next moves to the next key and reports whether there is one.
func (c *Cursor) Next() bool {
	if c.next < c.end || c.nextLeaf() {
		c.next++
		return true
	}
	return false
}

func (c *Cursor) nextLeaf() bool {
	if c.leaf == nil || c.end < c.leaf.rows {
		return false
	}
	if c.tx.trees[c.kind] != c.tree { // another read has applied writes, none of them to this prefix
		last := c.leaf.last
		c.tree = c.tx.trees[c.kind]
		if c.leaf, c.rank = c.tree.leafFor(&c.tx.cache, &last, len(last), true); c.leaf == nil {
			return false
		}
		_, c.next = c.leaf.bounds(&last, len(last))
		_, c.end = c.leaf.bounds(&c.prefix, c.n)
		c.end = max(c.next, c.end)
		return c.next < c.end
	}
	leaf, rank := c.tree.leafAt(&c.tx.cache, c.rank+c.leaf.rows)
	if leaf == nil {
		return false
	}
	c.leaf, c.rank = leaf, rank
	c.next, c.end = leaf.bounds(&c.prefix, c.n)
	return c.next < c.end
}

// At returns one column of the key that [Cursor.Next] moved to.
func (c *Cursor) At(column int) ID { return c.leaf.columns[column].at(c.next - 1) }

// Key returns the key that [Cursor.Next] moved to.
func (c *Cursor) Key() Key { return c.leaf.key(c.next - 1) }

// Read fills the slices that are not nil, which must have one length, with
// those columns of the next keys. It returns how many keys it read, which is
// less than that length only at the end.
func (c *Cursor) Read(columns [4][]ID) int {
	room := max(len(columns[0]), len(columns[1]), len(columns[2]), len(columns[3]))
	read := 0
	for read < room && (c.next < c.end || c.nextLeaf()) {
		count := min(room-read, c.end-c.next)
		for i, dst := range columns {
			if dst != nil {
				c.leaf.columns[i].read(dst[read:read+count], c.next)
			}
		}
		c.next += count
		read += count
	}
	return read
}
