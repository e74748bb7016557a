// Package table holds the evaluator's flat, pointer-free tables of ids: a [Set]
// numbers distinct tuples, and [Rows] with an [Index] serve hash joins.
package table

import (
	"math/bits"

	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/budget"
)

// mix folds an id into a hash whose high bits are the well-mixed ones.
func mix(hash uint64, id storage.ID) uint64 {
	return (bits.RotateLeft64(hash, 26) ^ uint64(id)) * 0x9E3779B97F4A7C15
}

func hashOf(tuple []storage.ID) (hash uint64) {
	for _, id := range tuple {
		hash = mix(hash, id)
	}
	return hash
}

func equal(a, b []storage.ID) bool {
	for i, id := range a {
		if b[i] != id {
			return false
		}
	}
	return true
}

// Set numbers distinct tuples of one width from 0, in order of arrival.
type Set struct {
	Rows
	buckets []uint32 // a tuple's number plus one; open addressing
	shift   uint8
}

// NewSet returns an empty set, which allocates nothing until it is used.
func NewSet(b *budget.Budget, width int) *Set { return &Set{Rows: *NewRows(b, width)} }

// Reset empties the set in constant time and keeps its memory.
func (s *Set) Reset() {
	s.Rows.Reset()
	s.buckets = s.buckets[:0]
}

// Add returns the tuple's number, and whether it is new.
func (s *Set) Add(tuple []storage.ID) (number int, added bool) {
	if 2*s.len >= len(s.buckets) {
		s.grow()
	}
	bucket := s.bucket(tuple)
	if *bucket != 0 {
		return int(*bucket - 1), false
	}
	s.Append(tuple)
	*bucket = uint32(s.len)
	return s.len - 1, true
}

// AddID is [Set.Add] for a set of width 1.
func (s *Set) AddID(id storage.ID) (number int, added bool) { return s.Add([]storage.ID{id}) }

// Has reports whether the set holds a tuple.
func (s *Set) Has(tuple []storage.ID) bool { return s.len > 0 && *s.bucket(tuple) != 0 }

// HasID reports whether a set of width 1 holds id.
func (s *Set) HasID(id storage.ID) bool { return s.Has([]storage.ID{id}) }

// bucket returns the tuple's bucket, or the empty one where it belongs.
func (s *Set) bucket(tuple []storage.ID) *uint32 {
	for i := int(hashOf(tuple) >> s.shift); ; i = (i + 1) & (len(s.buckets) - 1) {
		if n := s.buckets[i]; n == 0 || equal(tuple, s.ids[int(n-1)*s.width:]) {
			return &s.buckets[i]
		}
	}
}

func (s *Set) grow() {
	size := max(16, 2*len(s.buckets))
	if size < 1<<17 {
		size *= 2 // rehashing costs more than the room, while the room is small
	}
	s.buckets = budget.Zeroed(s.budget, s.buckets, size)
	s.shift = uint8(bits.LeadingZeros64(uint64(size - 1)))
	for n := range s.len {
		i := int(hashOf(s.Row(n)) >> s.shift)
		for s.buckets[i] != 0 {
			i = (i + 1) & (size - 1)
		}
		s.buckets[i] = uint32(n + 1)
	}
}
