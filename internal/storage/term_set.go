package storage

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/base/base/graph/rdf"
)

// hashTerm is part of the format. It ignores the case of a language tag, so
// that one lookup finds every spelling.
func hashTerm(term rdf.Term) uint32 {
	hash := xxhash.Sum64String(term.Value())
	if language := term.Language(); language != "" {
		hash += 3 * xxhash.Sum64String(strings.ToLower(language))
	} else if datatype := term.Datatype(); datatype != "" && datatype != rdf.XSDString {
		hash += 3 * xxhash.Sum64String(datatype)
	}
	return uint32(hash>>32) + uint32(term.Kind())
}

const (
	termChunkBits = 12
	textChunkSize = 256 << 10
	preloadGroup  = 128
)

// termSet numbers terms from 0 as they are first added. It copies their text,
// so it never keeps a parser's buffers alive. The zero value is empty.
type termSet struct {
	chunks     [][]rdf.Term
	count      int
	slots      []uint64 // open addressing: a hash, then the term's number plus 1
	text       strings.Builder
	qualifiers map[string]string
	preloaded  byte // keeps preload's reads from being optimised away
}

func (s *termSet) at(number int) rdf.Term {
	return s.chunks[number>>termChunkBits][number&(1<<termChunkBits-1)]
}

// withHash visits the numbers of the terms with a hash.
func (s *termSet) withHash(hash uint32) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		if s.count == 0 {
			return
		}
		mask := len(s.slots) - 1
		for i := int(hash) & mask; s.slots[i] != 0; i = (i + 1) & mask {
			if uint32(s.slots[i]>>32) == hash && !yield(int(uint32(s.slots[i]))-1) {
				return
			}
		}
	}
}

func (s *termSet) find(term rdf.Term, hash uint32) (number int, found bool) {
	for number := range s.withHash(hash) {
		if s.at(number) == term {
			return number, true
		}
	}
	return 0, false
}

// preload reads the memory that finding these hashes will read. In a large set
// each find is three cache misses in a row; here the misses overlap.
func (s *termSet) preload(hashes []uint32) {
	if s.count == 0 {
		return
	}
	var slots [preloadGroup]uint64
	var texts [preloadGroup]string
	for i, hash := range hashes {
		slots[i] = s.slots[int(hash)&(len(s.slots)-1)]
	}
	for i, slot := range slots[:len(hashes)] {
		if slot != 0 {
			texts[i] = s.at(int(uint32(slot)) - 1).Value()
		}
	}
	for _, text := range texts[:len(hashes)] {
		if text != "" {
			s.preloaded += text[0] + text[len(text)-1]
		}
	}
}

// add numbers a term that is not in the set.
func (s *termSet) add(term rdf.Term, hash uint32) (number int) {
	if 2*s.count >= len(s.slots) {
		old := s.slots
		s.slots = make([]uint64, max(64, 2*len(old)))
		for _, slot := range old {
			if slot != 0 {
				s.place(slot)
			}
		}
	}
	if s.count>>termChunkBits == len(s.chunks) {
		s.chunks = append(s.chunks, make([]rdf.Term, 0, min(s.count+16, 1<<termChunkBits)))
	}
	last := &s.chunks[len(s.chunks)-1]
	*last = append(*last, s.own(term))
	s.count++
	s.place(uint64(hash)<<32 | uint64(s.count))
	return s.count - 1
}

func (s *termSet) place(slot uint64) {
	mask := len(s.slots) - 1
	i := int(slot>>32) & mask
	for s.slots[i] != 0 {
		i = (i + 1) & mask
	}
	s.slots[i] = slot
}

func (s *termSet) own(term rdf.Term) rdf.Term {
	text := s.ownText(term.Value())
	switch {
	case term.Kind() == rdf.KindIRI:
		return rdf.IRI(text)
	case term.Kind() == rdf.KindBlank:
		return rdf.Blank(text)
	case term.Language() != "":
		return rdf.LangString(text, s.ownQualifier(term.Language()))
	case term.Kind() == rdf.KindLiteral:
		return rdf.Typed(text, s.ownQualifier(term.Datatype()))
	}
	return term
}

func (s *termSet) ownText(text string) string {
	if s.text.Cap()-s.text.Len() < len(text) {
		size := min(2*s.text.Cap()+1024, textChunkSize)
		s.text.Reset()
		s.text.Grow(max(size, len(text)))
	}
	s.text.WriteString(text)
	return s.text.String()[s.text.Len()-len(text):]
}

func (s *termSet) ownQualifier(qualifier string) string {
	owned, ok := s.qualifiers[qualifier]
	if !ok {
		if s.qualifiers == nil {
			s.qualifiers = map[string]string{}
		}
		owned = strings.Clone(qualifier)
		s.qualifiers[owned] = owned
	}
	return owned
}
