package storage

import (
	"maps"
	"math"
	"slices"
)

// AddBatch inserts a batch's quads and graphs. It uses up the batch, to spare memory.
func (tx *Tx) AddBatch(b *Batch) {
	tx.cache.fail(b.spoiled)
	if tx.settle(); !tx.mayWrite() {
		return
	}
	ids, chunks, count, graphs := tx.internAll(b), b.chunks, b.count, b.graphs
	*b = Batch{spoiled: errBatchUsed, count: count}

	switch {
	case count == 0:
	case slices.Max(ids) <= math.MaxUint32:
		indexAll(tx, newQuadSorter[uint32](ids, chunks, count))
	default:
		indexAll(tx, newQuadSorter[ID](ids, chunks, count))
	}
	names := make([]Key, len(graphs))
	for i, name := range graphs {
		names[i][0] = tx.Intern(name)
	}
	tx.edit(kindGraphs, sortKeys(names), false)
	tx.settle()
}

// indexAll adds quads to each index. A stable sort by one column turns an order
// into the one that starts with that column, so each comes from the one before.
func indexAll[N narrowID](tx *Tx, sorter *quadSorter[N]) {
	const subject, predicate, object, graph = 0, 1, 2, 3
	sorter.sortFully()
	if !tx.editIndex(SPOG, sorter.keys(SPOG)) {
		return
	}
	sorter.sortBy(object)
	tx.editIndex(OSPG, sorter.keys(OSPG))
	sorter.sortBy(predicate)
	tx.editIndex(POSG, sorter.keys(POSG))
	sorter.sortBy(subject)
	sorter.sortBy(graph)
	byGraph := sorter.keys(GSPO)
	tx.editIndex(GSPO, byGraph)
	var names []Key
	for i, previous := 0, ID(0); i < byGraph.count; i++ {
		if name := byGraph.at(i)[0]; name != previous {
			names, previous = append(names, Key{name}), name
		}
	}
	tx.edit(kindGraphs, sortKeys(names), false)
}

// internAll returns the id of each term of a batch, by its number.
func (tx *Tx) internAll(b *Batch) []ID {
	ids, missing := makeLarge[ID](b.terms.len()), make([]bool, b.terms.len())
	for number := range ids {
		term := b.terms.at(number)
		id, found := inlineID(term)
		if !found && tx.termCount > 0 {
			id, found = tx.lookup(term, hashTerm(term))
		}
		ids[number], missing[number] = id, !found
	}
	order := b.dictionaryOrder(missing)
	writer := tx.newTermWriter(len(order))
	for _, number := range order {
		term := b.terms.at(int(number))
		ids[number] = writer.add(term, hashTerm(term))
	}
	writer.close()
	return ids
}

// dictionaryOrder arranges the missing terms so that those a query reads
// together share pages: predicates and graphs, then subjects, then the other
// objects of each predicate. It clears missing.
func (b *Batch) dictionaryOrder(missing []bool) []uint32 {
	order := make([]uint32, 0, len(missing))
	for _, columns := range [][]int{{1, 3}, {0}} {
		for _, chunk := range b.chunks {
			for i := range chunk {
				for _, column := range columns {
					if number := chunk[i][column]; missing[number] {
						order, missing[number] = append(order, number), false
					}
				}
			}
		}
	}
	objects := map[uint32][]uint32{}
	for _, chunk := range b.chunks {
		for _, quad := range chunk {
			if missing[quad[2]] {
				objects[quad[1]], missing[quad[2]] = append(objects[quad[1]], quad[2]), false
			}
		}
	}
	for _, predicate := range slices.Sorted(maps.Keys(objects)) {
		order = append(order, objects[predicate]...)
	}
	return order
}
