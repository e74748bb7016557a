package table

import (
	"math/bits"

	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/budget"
)

// Directory finds the rows of some columns by the id in one of them. It is a
// perfect hash that keeps order: stored ids are dense, so a bitmap of the keys
// fits the processor's cache, and a key's rank in it leads to its rows.
type Directory struct {
	// Columns are the rows, stably sorted by key. The key's own column is empty.
	Columns []Column

	least  storage.ID
	shift  uint8 // the low bits in which all keys agree
	words  []word
	starts []uint32 // for each key and the end, the first row; nil if keys are unique
}

// word marks which of 32 possible keys are present.
type word struct{ present, before uint32 }

// A directory has at most spareWords, and wordsPerRow more for each row.
const spareWords, wordsPerRow = 1 << 15, 4

// NewDirectory indexes columns of one length by one of them. It returns nil if
// the keys are too far apart.
func NewDirectory(b *budget.Budget, columns []Column, key int) *Directory {
	keys := &columns[key]
	d := &Directory{Columns: make([]Column, len(columns))}
	words, sorted := d.measure(keys)
	if words > uint64(spareWords+wordsPerRow*keys.Len()) || !b.Affords(8*int(words)) {
		return nil
	}
	d.words = budget.Zeroed[word](b, nil, int(words))
	distinct := d.mark(keys)
	if distinct < keys.Len() {
		d.starts = budget.Zeroed[uint32](b, nil, distinct+1)
	}
	places := d.place(b, keys, sorted)
	for i := range columns {
		if i != key && sorted {
			d.Columns[i] = columns[i]
		} else if i != key {
			d.Columns[i] = columns[i].moved(b, places)
		}
	}
	return d
}

// measure finds the span of the keys, and whether they are in order.
func (d *Directory) measure(keys *Column) (words uint64, sorted bool) {
	if keys.Len() == 0 {
		return 0, true
	}
	first := keys.At(0)
	least, most, differing, previous := first, first, storage.ID(0), first
	sorted = true
	for n := range keys.Len() {
		id := keys.At(n)
		least, most, differing = min(least, id), max(most, id), differing|(id^first)
		sorted, previous = sorted && id >= previous, id
	}
	d.least, d.shift = least, uint8(bits.TrailingZeros64(uint64(differing))&63)
	return d.offset(most)/32 + 1, sorted
}

// offset returns an id's place in the bitmap. The rotation sends an id that
// differs from the keys in its low bits far past the end.
func (d *Directory) offset(id storage.ID) uint64 {
	return bits.RotateLeft64(uint64(id-d.least), -int(d.shift))
}

func (d *Directory) mark(keys *Column) (distinct int) {
	for n := range keys.Len() {
		offset := d.offset(keys.At(n))
		d.words[offset/32].present |= 1 << (offset % 32)
	}
	for i := range d.words {
		d.words[i].before = uint32(distinct)
		distinct += bits.OnesCount32(d.words[i].present)
	}
	return distinct
}

// rank returns the number of keys before the one at an offset.
func (d *Directory) rank(offset uint64) uint32 {
	w := d.words[offset/32]
	return w.before + uint32(bits.OnesCount32(w.present&(1<<(offset%32)-1)))
}

// place fills in starts, and returns where each row goes unless they are sorted.
func (d *Directory) place(b *budget.Budget, keys *Column, sorted bool) (places []uint32) {
	if !sorted {
		places = budget.Zeroed[uint32](b, nil, keys.Len())
		for n := range places {
			places[n] = d.rank(d.offset(keys.At(n)))
		}
	}
	switch {
	case d.starts == nil:
	case sorted:
		for n := range keys.Len() {
			d.starts[d.rank(d.offset(keys.At(n)))+1] = uint32(n + 1)
		}
	default:
		d.countingSort(places)
	}
	return places
}

// countingSort turns each row's rank into its place, and fills in starts.
func (d *Directory) countingSort(ranks []uint32) {
	for _, rank := range ranks {
		d.starts[rank]++
	}
	for i := 1; i < len(d.starts); i++ {
		d.starts[i] += d.starts[i-1]
	}
	for n := len(ranks) - 1; n >= 0; n-- {
		start := &d.starts[ranks[n]]
		*start--
		ranks[n] = *start
	}
}

// Find returns the rows [from, to) that have a key.
func (d *Directory) Find(key storage.ID) (from, to int) {
	offset := d.offset(key)
	if offset/32 >= uint64(len(d.words)) || d.words[offset/32].present>>(offset%32)&1 == 0 {
		return 0, 0
	}
	rank := d.rank(offset)
	if d.starts == nil {
		return int(rank), int(rank) + 1
	}
	return int(d.starts[rank]), int(d.starts[rank+1])
}
