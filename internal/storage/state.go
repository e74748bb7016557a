package storage

import (
	"encoding/binary"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage/pages"
)

// state is where a version of the store starts. It is committed with the pages.
type state struct {
	trees     [treeCount]tree
	termCount uint64
	// numbering is drawn at random when a dictionary starts empty.
	numbering uint64
	// termBytes is the text in the dictionary, and removedBytes an upper bound on
	// what removed quads have left behind since the store was last rebuilt.
	termBytes, removedBytes uint64
	// format is the oldest that can hold the dictionary's terms, or 0 for the first.
	format uint64
}

// formatRDF12 added triple terms and base directions. A store takes it on only
// with the first such term, so until then older releases can still read it.
const formatRDF12 = 2

// admit raises the format to one that can hold a term.
func (s *state) admit(term rdf.Term) {
	if term.Kind() == rdf.KindTriple || term.Direction() != rdf.NoDirection {
		s.format = formatRDF12
	}
}

// quadBytes is roughly what a quad takes in the indexes.
const quadBytes = 16

// worthRebuilding reports whether leftovers may have grown to half the store.
// Waiting that long keeps the cost of rebuilding in proportion to the removals.
func (s *state) worthRebuilding() bool {
	const floor = 256 << 10
	return s.removedBytes > max(floor, (s.termBytes+quadBytes*uint64(s.trees[SPOG].count))/2)
}

func (s *state) encode() []byte {
	var out []byte
	for _, t := range s.trees {
		out = binary.AppendUvarint(binary.AppendUvarint(out, uint64(t.root)), uint64(t.count))
	}
	for _, value := range []uint64{s.termCount, s.numbering, s.termBytes, s.removedBytes, s.format} {
		out = binary.AppendUvarint(out, value)
	}
	return out
}

func decodeState(data []byte) (s state, err error) {
	in := pages.NewDecoder(data)
	for i := range s.trees {
		s.trees[i] = tree{root: pages.Number(in.Uint()), count: int(in.Uint())}
	}
	s.termCount, s.numbering, s.termBytes, s.removedBytes = in.Uint(), in.Uint(), in.Uint(), in.Uint()
	if len(in.Rest()) > 0 {
		s.format = in.Uint()
	}
	if in.Failed() {
		return s, pages.Damaged("the record of its indexes is cut short")
	}
	return s, nil
}
