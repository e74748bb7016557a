package table

import (
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/budget"
)

const (
	// hashedIDs is how many ids an IDSet hashes before it turns to a bitmap.
	hashedIDs = 512
	// bitmapIDs is the first id that is hashed in any case.
	bitmapIDs = 1 << 26
)

// IDSet is a set of ids that lists them in order of arrival. A large one keeps
// the ids of stored terms, which are small and dense, in a bitmap.
type IDSet struct {
	list   []storage.ID
	hashed Set
	bitmap []uint64
}

// NewIDSet returns an empty set, which allocates nothing until it is used.
func NewIDSet(b *budget.Budget) *IDSet { return &IDSet{hashed: *NewSet(b, 1)} }

// List returns the ids in order of arrival.
func (s *IDSet) List() []storage.ID { return s.list }

// Reset empties the set and keeps its memory.
func (s *IDSet) Reset() {
	for _, id := range s.list {
		if s.marked(id) {
			s.bitmap[id/64] = 0
		}
	}
	s.list = s.list[:0]
	s.hashed.Reset()
}

func (s *IDSet) marked(id storage.ID) bool {
	return id/64 < storage.ID(len(s.bitmap)) && s.bitmap[id/64]>>(id%64)&1 != 0
}

// Has reports whether the set holds id.
func (s *IDSet) Has(id storage.ID) bool { return s.marked(id) || s.hashed.HasID(id) }

// Add puts id in the set and reports whether it is new.
func (s *IDSet) Add(id storage.ID) (added bool) {
	if s.marked(id) {
		return false
	}
	b := s.hashed.budget
	if len(s.list) < hashedIDs || id >= bitmapIDs {
		_, added = s.hashed.AddID(id)
	} else {
		if words := int(id/64) + 1; words > len(s.bitmap) {
			s.bitmap = budget.Grow(b, s.bitmap, words-len(s.bitmap))[:words]
		}
		s.bitmap[id/64] |= 1 << (id % 64)
		added = !s.hashed.HasID(id)
	}
	if added {
		s.list = budget.Append(b, s.list, id)
	}
	return added
}

// Seen tells new tuples of one width from repeated ones.
type Seen struct {
	ids    *IDSet // for a width of 1
	tuples *Set
}

// NewSeen returns a Seen that has seen nothing.
func NewSeen(b *budget.Budget, width int) Seen {
	if width == 1 {
		return Seen{ids: NewIDSet(b)}
	}
	return Seen{tuples: NewSet(b, width)}
}

// Add reports whether a tuple is new.
func (s Seen) Add(tuple []storage.ID) (added bool) {
	if s.ids != nil {
		return s.ids.Add(tuple[0])
	}
	_, added = s.tuples.Add(tuple)
	return added
}

// Reset forgets all tuples.
func (s Seen) Reset() {
	if s.ids != nil {
		s.ids.Reset()
	} else {
		s.tuples.Reset()
	}
}
