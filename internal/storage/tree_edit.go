package storage

import (
	"slices"
	"sort"

	"github.com/base/base/internal/storage/pages"
)

// sortedKeys is a rising run of distinct keys, which need not be in memory as keys.
type sortedKeys struct {
	count int
	at    func(i int) Key
}

// sortKeys sorts keys in place and drops the repeats.
func sortKeys(keys []Key) sortedKeys {
	slices.SortFunc(keys, compareKeys)
	keys = slices.Compact(keys)
	return sortedKeys{count: len(keys), at: func(i int) Key { return keys[i] }}
}

// treeEditor adds a run of keys to a tree, or removes it, in one pass that
// rewrites only the blocks that change. Blocks that shrink are not joined:
// the store is rebuilt once enough has been removed.
type treeEditor struct {
	cache   *pageCache
	encoder blockEncoder
	pending []Key // the rows of leaves not yet written

	kind   pageKind
	keys   sortedKeys
	remove bool
}

func (e *treeEditor) edit(t tree, kind pageKind, keys sortedKeys, remove bool) tree {
	if keys.count == 0 || remove && t.count == 0 {
		return t
	}
	e.kind, e.keys, e.remove = kind, keys, remove
	var level []child
	if t.count == 0 {
		level = e.mergeLeaf(nil, &block{}, 0, keys.count)
	} else if root := e.cache.block(t.root); root != nil {
		level = e.rewrite(nil, child{last: root.last, page: t.root, count: t.count}, root, 0, keys.count)
	}
	for len(level) > 1 {
		level = e.writeBranches(nil, level)
	}
	if len(level) == 0 {
		return tree{}
	}
	return tree{root: level[0].page, count: level[0].count}
}

// rewrite applies keys [from, to) under a node and appends what takes its place.
func (e *treeEditor) rewrite(out []child, node child, b *block, from, to int) []child {
	if b.isLeaf() {
		if !e.changes(b, from, to) {
			return append(out, node)
		}
		e.cache.free(node.page, b.size)
		return e.mergeLeaf(out, b, from, to)
	}
	children := make([]child, 0, b.rows+1)
	changed := false
	for row := range b.rows {
		old, end := b.child(row), to
		if row < b.rows-1 {
			end = from + sort.Search(to-from, func(i int) bool { return compareKeys(e.keys.at(from+i), old.last) > 0 })
		}
		if end == from {
			children = append(children, old)
			continue
		}
		_, below := e.cache.childOf(node.page, b, row)
		if below == nil {
			return out
		}
		before := len(children)
		children = e.rewrite(children, old, below, from, end)
		changed = changed || len(children) != before+1 || children[before] != old
		from = end
	}
	if !changed {
		return append(out, node)
	}
	e.cache.free(node.page, b.size)
	return e.writeBranches(out, children)
}

// changes reports whether applying keys [from, to) would alter a leaf.
func (e *treeEditor) changes(leaf *block, from, to int) bool {
	for i := from; i < to; i++ {
		key := e.keys.at(i)
		if low, high := leaf.bounds(&key, len(key)); (low < high) == e.remove {
			return true
		}
	}
	return false
}

func (e *treeEditor) mergeLeaf(out []child, leaf *block, from, to int) []child {
	if wanted := min(leaf.rows+to-from, 2*maxLeafRows); cap(e.pending) < wanted {
		e.pending = make([]Key, 0, max(wanted, min(2*cap(e.pending), 2*maxLeafRows)))
	}
	row := 0
	for i := from; i < to; i++ {
		key := e.keys.at(i)
		if row < leaf.rows {
			low, high := leaf.bounds(&key, len(key))
			for ; row < low; row++ {
				out = e.push(out, leaf.key(row))
			}
			row = high
		}
		if !e.remove {
			out = e.push(out, key)
		}
	}
	for ; row < leaf.rows; row++ {
		out = e.push(out, leaf.key(row))
	}
	for part := range evenParts(e.pending, maxLeafRows) {
		out = e.writeLeaf(out, part)
	}
	e.pending = e.pending[:0]
	return out
}

// push adds a row. It holds back up to two leaves' worth, so that a long run
// fills its leaves and the last two can still share what is left evenly.
func (e *treeEditor) push(out []child, key Key) []child {
	if len(e.pending) == 2*maxLeafRows {
		out = e.writeLeaf(out, e.pending[:maxLeafRows])
		e.pending = e.pending[:copy(e.pending, e.pending[maxLeafRows:])]
	}
	e.pending = append(e.pending, key)
	return out
}

func (e *treeEditor) writeLeaf(out []child, keys []Key) []child {
	return append(out, child{last: keys[len(keys)-1], page: e.add(e.encoder.leaf(e.kind, keys)), count: len(keys)})
}

func (e *treeEditor) writeBranches(out, children []child) []child {
	if len(children) == 1 {
		return append(out, children[0])
	}
	for part := range evenParts(children, maxBranchRows) {
		parent := child{last: part[len(part)-1].last, page: e.add(e.encoder.branch(part))}
		for _, c := range part {
			parent.count += c.count
		}
		out = append(out, parent)
	}
	return out
}

func (e *treeEditor) add(page []byte) pages.Number { return e.cache.draft.Add(page) }

// evenParts cuts rows into the fewest parts of at most limit, of like size.
func evenParts[Row Key | child](rows []Row, limit int) func(yield func([]Row) bool) {
	parts := max(1, (len(rows)+limit-1)/limit)
	return slices.Chunk(rows, max(1, (len(rows)+parts-1)/parts))
}
