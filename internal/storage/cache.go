package storage

import (
	"fmt"

	"github.com/base/base/internal/storage/pages"
)

// maxCachedBytes bounds the pages that one transaction keeps in memory.
const maxCachedBytes = 96 << 20

// pageCache reads and decodes a transaction's pages, and remembers the first
// failure. After one, every read gives nil.
type pageCache struct {
	draft  *pages.Draft
	blocks map[pages.Number]*block
	terms  map[pages.Number]*termPage
	bytes  int
	reads  int
	err    error
}

func newPageCache(base pages.Reader) pageCache {
	return pageCache{draft: pages.NewDraft(base), blocks: map[pages.Number]*block{}, terms: map[pages.Number]*termPage{}}
}

func (c *pageCache) fail(err error) {
	if c.err == nil && err != nil {
		c.err = err
		clear(c.blocks)
		clear(c.terms)
	}
}

func (c *pageCache) block(number pages.Number) *block {
	if b, ok := c.blocks[number]; ok {
		return b
	}
	return load(c, c.blocks, number, decodeBlock)
}

// childOf returns the block under a row of the branch at parent. A child is
// always written first, which rules out cycles.
func (c *pageCache) childOf(parent pages.Number, branch *block, row int) (pages.Number, *block) {
	number := branch.childPage(row)
	if number >= parent {
		c.fail(errMalformed(parent))
		return 0, nil
	}
	return number, c.block(number)
}

func (c *pageCache) termPage(number pages.Number) *termPage {
	if page, ok := c.terms[number]; ok {
		return page
	}
	return load(c, c.terms, number, decodeTermPage)
}

func load[T block | termPage](c *pageCache, cached map[pages.Number]*T, number pages.Number, decode func([]byte) (*T, bool)) *T {
	if c.err != nil {
		return nil
	}
	c.reads++
	page, err := c.draft.Read(number)
	if err != nil {
		c.fail(err)
		return nil
	}
	decoded, ok := decode(page)
	if !ok {
		c.fail(errMalformed(number))
		return nil
	}
	if c.bytes += len(page); c.bytes > maxCachedBytes {
		c.evict()
	}
	cached[number] = decoded
	return decoded
}

// evict drops one page in eight, at random since that is how maps are ranged over.
func (c *pageCache) evict() {
	c.bytes = evictFrom(c.blocks, func(b *block) int { return b.size }) +
		evictFrom(c.terms, func(p *termPage) int { return p.size })
}

func evictFrom[T block | termPage](cached map[pages.Number]*T, size func(*T) int) (keptBytes int) {
	seen := 0
	for number, page := range cached {
		if seen%8 == 0 {
			delete(cached, number)
		} else {
			keptBytes += size(page)
		}
		seen++
	}
	return keptBytes
}

func (c *pageCache) free(number pages.Number, size int) {
	c.draft.Free(number, size)
	delete(c.blocks, number)
	delete(c.terms, number)
	c.bytes -= size
}

func errMalformed(number pages.Number) error {
	return pages.Damaged(fmt.Sprintf("page %d is malformed", number))
}
