package table

import (
	"math/bits"

	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/budget"
)

// Index chains the rows that may share a key. A chain keeps the rows' order,
// and can hold rows of other keys: the caller compares.
type Index struct {
	heads, links []uint32 // row numbers plus one
	shift        uint8
}

// Build indexes rows by the given columns, reusing the index's memory.
func (x *Index) Build(rows *Rows, columns []int) {
	size := 2 << bits.Len(uint(rows.len))
	x.shift = uint8(bits.LeadingZeros64(uint64(size - 1)))
	x.heads = budget.Zeroed(rows.budget, x.heads, size)
	x.links = budget.Zeroed(rows.budget, x.links, rows.len)
	for n := rows.len - 1; n >= 0 && rows.budget.Alive(); n-- {
		head := x.head(rows.Row(n), columns)
		x.links[n], *head = *head, uint32(n+1)
	}
}

func (x *Index) head(tuple []storage.ID, places []int) *uint32 {
	var hash uint64
	for _, place := range places {
		hash = mix(hash, tuple[place])
	}
	return &x.heads[hash>>x.shift]
}

// First returns the first row that may have the key that a solution holds in
// the given slots, or -1.
func (x *Index) First(solution []storage.ID, slots []int) int {
	return int(*x.head(solution, slots)) - 1
}

// Next returns the row after n in its chain, or -1.
func (x *Index) Next(n int) int { return int(x.links[n]) - 1 }
