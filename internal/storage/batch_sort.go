package storage

import (
	"cmp"
	"slices"
)

// quadSorter sorts quads by counting. It holds each term as the rank of its id,
// since ranks are dense and order as the ids do.
type quadSorter struct {
	ids          []ID // by rank
	quads, spare []stagedQuad
	starts       []uint32
}

// newQuadSorter takes the id of each term's number, and empties chunks.
func newQuadSorter(ids []ID, chunks [][]stagedQuad, count int) *quadSorter {
	type numbered struct {
		id     ID
		number uint32
	}
	byID := make([]numbered, len(ids))
	for number, id := range ids {
		byID[number] = numbered{id, uint32(number)}
	}
	slices.SortFunc(byID, func(a, b numbered) int { return cmp.Compare(a.id, b.id) })
	ranks := make([]uint32, len(ids))
	for rank, term := range byID {
		ids[rank], ranks[term.number] = term.id, uint32(rank)
	}
	s := &quadSorter{ids: ids, quads: make([]stagedQuad, 0, count), starts: ranks}
	for i, chunk := range chunks {
		for _, q := range chunk {
			s.quads = append(s.quads, stagedQuad{ranks[q[0]], ranks[q[1]], ranks[q[2]], ranks[q[3]]})
		}
		chunks[i] = nil
	}
	s.spare = make([]stagedQuad, count)
	return s
}

// sortFully puts the quads in the order SPOG, without repeats.
func (s *quadSorter) sortFully() {
	s.sortBy(0)
	start := uint32(0)
	for _, end := range s.starts {
		if end-start > 1 {
			slices.SortFunc(s.quads[start:end], func(a, b stagedQuad) int {
				return cmp.Or(cmp.Compare(uint64(a[1])<<32|uint64(a[2]), uint64(b[1])<<32|uint64(b[2])), cmp.Compare(a[3], b[3]))
			})
		}
		start = end
	}
	s.quads = slices.Compact(s.quads)
}

// sortBy sorts stably by one column, and leaves in starts where each rank ends.
func (s *quadSorter) sortBy(column int) {
	clear(s.starts)
	for i := range s.quads {
		s.starts[s.quads[i][column]]++
	}
	total := uint32(0)
	for rank, count := range s.starts {
		s.starts[rank], total = total, total+count
	}
	sorted := s.spare[:len(s.quads)]
	for i := range s.quads {
		start := &s.starts[s.quads[i][column]]
		sorted[*start] = s.quads[i]
		*start++
	}
	s.quads, s.spare = sorted, s.quads
}

// undo goes back to the order before the last sort.
func (s *quadSorter) undo() { s.quads, s.spare = s.spare, s.quads }

// keys gives the quads, which must be sorted in that order, as an index's keys.
func (s *quadSorter) keys(o Order) sortedKeys {
	ids, quads, from := s.ids, s.quads, o.Key(Key{0, 1, 2, 3})
	var window [256]Key
	first, end := 0, 0
	return sortedKeys{count: len(quads), at: func(i int) Key {
		if i < first || i >= end {
			// When read in order, look ahead, so that the cache misses overlap.
			ahead := 1
			if i == end {
				ahead = min(len(window), len(quads)-i)
			}
			for j := range ahead {
				q := &quads[i+j]
				window[j] = Key{ids[q[from[0]&3]], ids[q[from[1]&3]], ids[q[from[2]&3]], ids[q[from[3]&3]]}
			}
			first, end = i, i+ahead
		}
		return window[i-first]
	}}
}
