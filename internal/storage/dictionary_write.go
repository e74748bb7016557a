package storage

import (
	"slices"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage/pages"
)

// writeNewTerms moves the terms that Intern has numbered into pages.
func (tx *Tx) writeNewTerms() {
	if tx.newTerms.len() == 0 {
		return
	}
	writer := tx.newTermWriter(tx.newTerms.len())
	for number := range tx.newTerms.len() {
		term := tx.newTerms.at(number)
		writer.add(term, hashTerm(term))
	}
	writer.close()
	tx.newTerms = termSet{}
}

// termWriter appends terms to the dictionary. They cannot be read until it is closed.
type termWriter struct {
	tx     *Tx
	page   termPageBuilder
	start  uint64 // the place of the first term added
	places []Key
	hashes []uint64 // a hash, then the term's distance from start and its tag
}

func (tx *Tx) newTermWriter(expected int) *termWriter {
	w := &termWriter{tx: tx, start: tx.termCount + 1, hashes: make([]uint64, 0, expected)}
	w.page.first = w.start
	return w
}

func (w *termWriter) add(term rdf.Term, hash uint32) ID {
	if len(w.hashes) == 0 {
		w.reopenLastPage()
	}
	distance := uint64(len(w.hashes))
	w.hashes = append(w.hashes, uint64(hash)<<32|uint64(dictionaryID(distance, term.Kind())))
	w.tx.admit(term)
	w.tx.termBytes += uint64(len(term.Value()))
	if w.page.full() {
		w.finishPage()
	}
	w.page.add(term)
	return dictionaryID(w.start+distance, term.Kind())
}

// reopenLastPage goes on in a last page that has room, so that many small
// commits fill pages as one large one does.
func (w *termWriter) reopenLastPage() {
	tx, places := w.tx, w.tx.trees[kindTermPlaces]
	if places.count == 0 {
		return
	}
	key := places.keyAt(&tx.cache, places.count-1)
	last := tx.cache.termPage(pages.Number(key[1]))
	if last == nil || termPageFull(len(last.entries)+last.affixBytes(), len(last.affixes)) {
		return
	}
	w.page = termPageBuilder{
		first: last.first, affixes: slices.Clone(last.affixes), affixBytes: last.affixBytes(),
		offsets: slices.Clone(last.offsets[:2*last.count]), entries: []byte(last.entries),
	}
	tx.edit(kindTermPlaces, sortKeys([]Key{key}), true)
	tx.cache.free(pages.Number(key[1]), last.size)
}

func (w *termWriter) finishPage() {
	number := w.tx.cache.add(w.page.finish())
	w.places = append(w.places, Key{ID(w.page.first - 1), ID(number)})
}

func (w *termWriter) close() {
	if len(w.hashes) == 0 {
		return
	}
	w.finishPage()
	w.tx.termCount += uint64(len(w.hashes))
	w.tx.edit(kindTermPlaces, sortKeys(w.places), false)
	slices.Sort(w.hashes)
	w.tx.edit(kindTermHashes, sortedKeys{count: len(w.hashes), at: func(i int) Key {
		return Key{ID(w.hashes[i] >> 32), ID(w.start)<<tagBits + ID(uint32(w.hashes[i]))}
	}}, false)
}
