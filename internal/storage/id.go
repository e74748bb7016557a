// Package storage is the quad store at the level of term ids: a dictionary and
// four packed, counted indexes, kept in copy-on-write pages.
//
// Package graph is its public face, and the query engine reads it directly:
// get ids with [Tx.Lookup], scan them with a [Cursor], count them with
// [Tx.Rank] and decode them last with [Tx.Term].
package storage

import (
	"strconv"

	"github.com/base/base/graph/rdf"
)

// ID stands for a term within one transaction: equal ids, equal terms. Zero is
// no term, and in a graph column the default graph.
//
// The low two bits are a tag. The rest is the term's place in the dictionary,
// or for tagInteger its value.
type ID uint64

// FirstTemporary and the ids above it are never stored. A caller may use them
// for terms of its own.
const FirstTemporary ID = 1 << 63

const (
	tagIRI   ID = iota
	tagBlank    // or a triple term, which only the dictionary can tell from one
	tagLiteral
	tagInteger

	tagBits = 2
	tagMask = 1<<tagBits - 1

	maxInlineInteger = 1 << 58
)

// IsLiteral reports whether a stored id is a literal's. See also [Tx.Kind].
func (id ID) IsLiteral() bool { return id&tagMask >= tagLiteral }

func tagOf(kind rdf.Kind) ID {
	switch kind {
	case rdf.KindIRI:
		return tagIRI
	case rdf.KindLiteral:
		return tagLiteral
	default:
		return tagBlank
	}
}

// Integer returns the value of an xsd:integer that is held in the id itself.
func (id ID) Integer() (int64, bool) {
	if id&(FirstTemporary|tagMask) != tagInteger {
		return 0, false
	}
	zigzag := uint64(id >> tagBits)
	return int64(zigzag>>1) ^ -int64(zigzag&1), true
}

// IntegerID returns the id of the canonical xsd:integer n, if n is small enough
// to be held in one.
func IntegerID(n int64) (ID, bool) {
	if n < -maxInlineInteger || n > maxInlineInteger {
		return 0, false
	}
	return ID(n<<1^n>>63)<<tagBits | tagInteger, true
}

// inlineID returns the id of a term that needs no dictionary. Only an integer's
// canonical spelling qualifies, so that every other comes back as written.
func inlineID(term rdf.Term) (ID, bool) {
	if term.Datatype() != rdf.XSDInteger {
		return 0, term.IsZero()
	}
	n, err := strconv.ParseInt(term.Value(), 10, 64)
	var canonical [20]byte
	if err != nil || string(strconv.AppendInt(canonical[:0], n, 10)) != term.Value() {
		return 0, false
	}
	return IntegerID(n)
}

// dictionaryID returns the id of the term at a place in the dictionary, from 1.
func dictionaryID(place uint64, kind rdf.Kind) ID {
	return ID(place)<<tagBits | tagOf(kind)
}

func (id ID) place() uint64 { return uint64(id >> tagBits) }
