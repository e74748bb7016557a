package pages

import (
	"fmt"
	"maps"
)

// Draft is a [Reader] with changes on top that are held in memory.
type Draft struct {
	base  Reader
	first Number
	added [][]byte       // added[i] is page first+i, or nil once it is freed
	freed map[Number]int // pages of base that are no longer used, with their sizes
}

// NewDraft starts a draft on top of base, which it never changes.
func NewDraft(base Reader) *Draft {
	return &Draft{base: base, first: base.Next(), freed: map[Number]int{}}
}

// Read implements [Reader].
func (d *Draft) Read(number Number) ([]byte, error) {
	if number < d.first {
		return d.base.Read(number)
	}
	if number >= d.Next() || d.added[number-d.first] == nil {
		return nil, errMissing(number)
	}
	return d.added[number-d.first], nil
}

// Next implements [Reader].
func (d *Draft) Next() Number { return d.first + Number(len(d.added)) }

// Add takes ownership of a page, which must not be empty, and numbers it.
func (d *Draft) Add(page []byte) Number {
	d.added = append(d.added, page)
	return d.Next() - 1
}

// Free says that nothing refers any more to a page of the given size.
func (d *Draft) Free(number Number, size int) {
	if number < d.first {
		d.freed[number] = size
	} else {
		d.added[number-d.first] = nil
	}
}

func (d *Draft) addedBytes() (total int64) {
	for _, page := range d.added {
		total += int64(len(page))
	}
	return total
}

// Memory is a set of pages that is not on disk. The zero value is empty.
type Memory struct {
	pages map[Number][]byte
	last  Number
}

// Read implements [Reader].
func (m Memory) Read(number Number) ([]byte, error) {
	page, ok := m.pages[number]
	if !ok {
		return nil, errMissing(number)
	}
	return page, nil
}

// Next implements [Reader].
func (m Memory) Next() Number { return m.last + 1 }

// Memory returns the draft's pages. Its base must be a [Memory].
func (d *Draft) Memory() Memory {
	merged := Memory{pages: map[Number][]byte{}, last: d.Next() - 1}
	maps.Copy(merged.pages, d.base.(Memory).pages)
	for number := range d.freed {
		delete(merged.pages, number)
	}
	for i, page := range d.added {
		if page != nil {
			merged.pages[d.first+Number(i)] = page
		}
	}
	return merged
}

func errMissing(number Number) error {
	return Damaged(fmt.Sprintf("page %d is missing or fails its checksum", number))
}
