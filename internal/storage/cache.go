package storage

import (
	"fmt"

	"github.com/base/base/internal/storage/pages"
)

// pageCache reads and decodes a transaction's pages, and remembers the first
// failure. After one, every read gives nil.
type pageCache struct {
	draft  *pages.Draft
	shared *sharedCache // of what is within limit
	limit  extent
	own    map[pages.Number]decodedPage // of the others
	most   limit
	reads  int
	err    error
}

// extent is how much of a version has been committed, and so may be shared.
type extent struct {
	pages pages.Number // the first that has not
	terms uint64       // the last place that has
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
	if entry := c.shared.find(number); entry != nil && number < c.limit.pages {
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
	if number < c.limit.pages {
		c.shared.add(number, decoded, len(page))
		return decoded
	}
	if c.own == nil {
		c.own = map[pages.Number]decodedPage{}
	}
	c.own[number] = decoded
	return decoded
}

// add numbers a new page. After a failure it keeps none.
func (c *pageCache) add(page []byte) pages.Number {
	if c.most.exceeded != nil && c.draft.Bytes() > c.most.ceiling {
		c.fail(c.most.exceeded)
	}
	if c.err != nil {
		return 0
	}
	return c.draft.Add(page)
}

func (c *pageCache) free(number pages.Number, size int) {
	c.draft.Free(number, size)
	delete(c.own, number)
}

func errMalformed(number pages.Number) error {
	return pages.Damaged(fmt.Sprintf("page %d is malformed", number))
}
