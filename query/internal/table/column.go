package table

import (
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/budget"
)

// Column is a list of ids at four bytes each, until one needs more. In a short
// process a table costs about as much as the memory that it touches.
type Column struct{ low, high []uint32 }

// NewColumn returns an empty column with room for at most n ids.
func NewColumn(b *budget.Budget, n int) Column {
	return Column{low: budget.Grow[uint32](b, nil, n)}
}

// Len returns the number of ids.
func (c *Column) Len() int { return len(c.low) }

// At returns the nth id.
func (c *Column) At(n int) storage.ID {
	if c.high != nil {
		return storage.ID(c.high[n])<<32 | storage.ID(c.low[n])
	}
	return storage.ID(c.low[n])
}

// Append adds ids, for which the column must have room.
func (c *Column) Append(b *budget.Budget, ids []storage.ID) {
	start := len(c.low)
	c.low = c.low[:start+len(ids)]
	var all storage.ID
	for i, id := range ids {
		c.low[start+i], all = uint32(id), all|id
	}
	if all>>32 == 0 {
		return
	}
	if c.high == nil {
		c.high = budget.Zeroed[uint32](b, nil, cap(c.low))
	}
	for i, id := range ids {
		c.high[start+i] = uint32(id >> 32)
	}
}

// Search returns the rows among the sorted ones [from, to) that hold id.
func (c *Column) Search(id storage.ID, from, to int) (first, end int) {
	for high := to; from < high; {
		if middle := int(uint(from+high) >> 1); c.At(middle) < id {
			from = middle + 1
		} else {
			high = middle
		}
	}
	for end = from; end < to && c.At(end) == id; {
		end++
	}
	return from, end
}

// moved returns a copy of the column with each row at its new place.
func (c *Column) moved(b *budget.Budget, places []uint32) Column {
	move := func(values []uint32) []uint32 {
		if values == nil {
			return nil
		}
		moved := budget.Zeroed[uint32](b, nil, len(places))
		for n, place := range places {
			moved[place] = values[n]
		}
		return moved
	}
	return Column{move(c.low), move(c.high)}
}
