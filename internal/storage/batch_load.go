package storage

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
	// that column, so each order after the first takes one pass.
	sorter.sortFully()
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
