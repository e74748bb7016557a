package storage

import "github.com/cespare/xxhash/v2"

// A Mark notes how far the dictionary has come, for a cache that holds ids.
type Mark struct {
	Numbering, Terms uint64
	// Latest is a hash of the last few terms. It tells apart copies of one
	// store, which share a numbering and go on to give an id to different terms.
	Latest uint64
}

// Mark returns the mark of the version that tx started from.
func (tx *Tx) Mark() Mark { return tx.markAt(tx.termCount) }

// GoesOnFrom reports whether the ids of a marked version mean the same in tx.
func (tx *Tx) GoesOnFrom(m Mark) bool {
	return m.Numbering == tx.numbering && m.Terms <= tx.termCount && tx.markAt(m.Terms) == m
}

func (tx *Tx) markAt(terms uint64) Mark {
	const latest = 32
	hash := xxhash.New()
	for place := terms; place > 0 && place+latest > terms; place-- {
		if page := tx.termPageFor(place); page != nil {
			_, _ = hash.WriteString(page.term(place).Value()) // a hash never fails to write
		}
	}
	return Mark{tx.numbering, terms, hash.Sum64()}
}
