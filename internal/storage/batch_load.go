package storage

import (
	"cmp"
	"slices"
)

// AddBatch inserts a batch's quads. It uses up the batch, to spare memory.
func (tx *Tx) AddBatch(b *Batch) {
	if b.used {
		tx.cache.fail(errBatchUsed)
	}
	if tx.settle(); !tx.mayWrite() {
		return
	}
	ids, chunks, count := tx.internAll(&b.terms), b.chunks, b.count
	*b = Batch{used: true, count: count}

	sorter := newQuadSorter(ids, chunks, count)
	// A stable sort by one column turns an order into the one that starts with
	// that column, so all four take seven passes.
	for _, column := range []int{3, 2, 1, 0} {
		sorter.sortBy(column)
	}
	sorter.quads = slices.Compact(sorter.quads)
	if !tx.editIndex(SPOG, sorter.keys(SPOG), false) {
		return
	}
	sorter.sortBy(3)
	tx.editIndex(GSPO, sorter.keys(GSPO), false)
	sorter.undo()
	sorter.sortBy(2)
	tx.editIndex(OSPG, sorter.keys(OSPG), false)
	sorter.sortBy(1)
	tx.editIndex(POSG, sorter.keys(POSG), false)
}

// internAll returns the id of each term of a set.
func (tx *Tx) internAll(terms *termSet) []ID {
	ids := make([]ID, terms.count)
	var missing []uint32
	for number := range ids {
		term := terms.at(number)
		id, found := inlineID(term)
		if !found && tx.termCount > 0 {
			id, found = tx.lookup(term, hashTerm(term))
		}
		if ids[number] = id; !found {
			missing = append(missing, uint32(number))
		}
	}
	writer := tx.newTermWriter(len(missing))
	for _, number := range missing {
		term := terms.at(int(number))
		ids[number] = writer.add(term, hashTerm(term))
	}
	writer.close()
	return ids
}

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
	return sortedKeys{count: len(quads), at: func(i int) Key {
		q := &quads[i]
		return Key{ids[q[from[0]&3]], ids[q[from[1]&3]], ids[q[from[2]&3]], ids[q[from[3]&3]]}
	}}
}
