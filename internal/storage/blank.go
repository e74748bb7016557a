package storage

import (
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/base/base/graph/rdf"
)

// blankSeparator ends the part of a label that many blank nodes share, which
// the dictionary stores once a page.
const blankSeparator = '_'

var (
	blankScope = sync.OnceValue(func() string { return "b" + strconv.FormatUint(rand.Uint64(), 36) + string(blankSeparator) })
	blankCount atomic.Uint64
)

// NewBlank returns a blank node whose label no store holds: 64 random bits for
// the process, and a counter.
func NewBlank() rdf.Term {
	return rdf.Blank(blankScope() + strconv.FormatUint(blankCount.Add(1), 10))
}

// FreshBlanks gives each blank node of one scope a new one in its place.
type FreshBlanks map[rdf.Term]rdf.Term

// In returns a term with the new blank nodes.
func (f FreshBlanks) In(term rdf.Term) rdf.Term {
	return term.MapBlanks(func(old rdf.Term) rdf.Term {
		if f[old].IsZero() {
			f[old] = NewBlank()
		}
		return f[old]
	})
}
