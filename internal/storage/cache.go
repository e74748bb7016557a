package storage

import (
	"fmt"

	"github.com/base/base/internal/storage/pages"
)

// pageCache reads and decodes a transaction's pages, and remembers the first
// failure. After one, every read gives nil.
type pageCache struct {
	draft  *pages.Draft
	shared *sharedCache // of the committed pages, those below limit
	limit  pages.Number
	own    map[pages.Number]decodedPage // of the others
	reads  int
	err    error
}

// decodedPage is a block or a page of terms.
type decodedPage struct {
	block *block
	terms *termPage
}

func (c *pageCache) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *pageCache) block(number pages.Number) *block {
	b := c.page(number).block
	if b == nil && c.err == nil {
		c.fail(errMalformed(number))
	}
	return b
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
	page := c.page(number).terms
	if page == nil && c.err == nil {
		c.fail(errMalformed(number))
	}
	return page
}

func (c *pageCache) page(number pages.Number) (decoded decodedPage) {
	if c.err != nil {
		return decoded
	}
	if entry := c.shared.find(number); entry != nil && number < c.limit {
		return entry.decodedPage
	}
	if own, ok := c.own[number]; ok {
		return own
	}
	c.reads++
	page, err := c.draft.Read(number)
	if err != nil {
		c.fail(err)
		return decoded
	}
	if terms, ok := decodeTermPage(page); ok {
		decoded.terms = terms
	} else {
		decoded.block, _ = decodeBlock(page)
	}
	if number < c.limit {
		c.shared.add(number, decoded, len(page))
		return decoded
	}
	if c.own == nil {
		c.own = map[pages.Number]decodedPage{}
	}
	c.own[number] = decoded
	return decoded
}

func (c *pageCache) free(number pages.Number, size int) {
	c.draft.Free(number, size)
	delete(c.own, number)
}

func errMalformed(number pages.Number) error {
	return pages.Damaged(fmt.Sprintf("page %d is malformed", number))
}
