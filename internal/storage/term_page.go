package storage

import (
	"encoding/binary"
	"strings"
	"unsafe"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/storage/pages"
)

const (
	// termPageBytes is the text at which a page of terms is closed.
	termPageBytes = 4 << 10
	// maxAffixes is what the six spare bits of a term's first byte can index.
	maxAffixes = 64
)

// The forms of term, in the low two bits of an entry's first byte. The affix in
// the other six is an IRI's namespace, a datatype, or a language tag with any
// direction. A triple term is written as in N-Triples, with a blank node's form
// and tripleAffix, which starts no label.
const (
	formIRI = iota
	formBlank
	formTyped
	formTagged
	formBits = 2

	tripleAffix = "<<( "
)

var anyTriple = rdf.Triple(rdf.IRI(""), rdf.IRI(""), rdf.IRI(""))

// termPage holds the terms at consecutive places of the dictionary. Any one can
// be read without the others. Its layout is the kind, the first place, the
// affixes (a count, then each with its length), the count of terms, the 16-bit
// offset at which each entry starts, and the entries.
type termPage struct {
	first   uint64
	count   int
	size    int
	affixes []string
	offsets []byte
	entries string
}

func (p *termPage) holds(place uint64) bool { return place-p.first < uint64(p.count) }

func (p *termPage) start(i int) int { return int(binary.LittleEndian.Uint16(p.offsets[2*i:])) }

// entry returns the parts of the term at a place that p holds. Its form is negative if it is malformed.
func (p *termPage) entry(place uint64) (form int, affix, text string) {
	i := int(place - p.first)
	start, end := p.start(i), len(p.entries)
	if i+1 < p.count {
		end = p.start(i + 1)
	}
	if start >= end || end > len(p.entries) || int(p.entries[start]>>formBits) >= len(p.affixes) {
		return -1, "", ""
	}
	return int(p.entries[start] & (1<<formBits - 1)), p.affixes[p.entries[start]>>formBits], p.entries[start+1 : end]
}

// isIRI reports whether a place that p holds has an IRI, without putting that together.
func (p *termPage) isIRI(place uint64, iri string) bool {
	form, affix, text := p.entry(place)
	rest, found := strings.CutPrefix(iri, affix)
	return form == formIRI && found && rest == text
}

// term returns the term at a place that p holds, or zero if it is malformed.
func (p *termPage) term(place uint64) rdf.Term {
	switch form, affix, text := p.entry(place); form {
	case formIRI:
		return rdf.IRI(affix + text)
	case formBlank:
		if affix == tripleAffix {
			return anyTriple.WithValue(affix + text)
		}
		return rdf.Blank(affix + text)
	case formTyped:
		return rdf.Typed(text, affix)
	case formTagged:
		term, _ := lex.Tagged(text, affix) // as lex.Tag wrote it
		return term
	}
	return rdf.Term{}
}

func decodeTermPage(page []byte) (*termPage, bool) {
	in := pages.NewDecoder(page)
	if in.Uint() != uint64(kindTerms) {
		return nil, false
	}
	// Pages never change, so terms can be substrings of them.
	text := unsafe.String(unsafe.SliceData(page), len(page))
	rest := func() string { return text[len(text)-len(in.Rest()):] }

	p := &termPage{first: in.Uint(), size: len(page), affixes: make([]string, in.Length())}
	for i := range p.affixes {
		length := in.Length()
		p.affixes[i] = rest()[:length]
		in.Skip(length)
	}
	p.count = in.Length()
	p.offsets = in.Rest()
	in.Skip(2 * p.count)
	p.entries = rest()
	return p, !in.Failed() && p.count > 0
}

// termPageBuilder collects the terms of one page.
type termPageBuilder struct {
	first      uint64
	affixes    []string
	affixBytes int
	offsets    []byte
	entries    []byte
}

func (b *termPageBuilder) count() int { return len(b.offsets) / 2 }

// full reports whether the page must be finished before another term is added.
func (b *termPageBuilder) full() bool {
	return termPageFull(len(b.entries)+b.affixBytes, len(b.affixes))
}

func termPageFull(textBytes, affixes int) bool {
	return textBytes >= termPageBytes || affixes == maxAffixes
}

func (p *termPage) affixBytes() (total int) {
	for _, affix := range p.affixes {
		total += len(affix)
	}
	return total
}

func (b *termPageBuilder) add(term rdf.Term) {
	form, affix, text := splitTerm(term)
	index := len(b.affixes) - 1
	for index >= 0 && b.affixes[index] != affix {
		index--
	}
	if index < 0 {
		index, b.affixes = len(b.affixes), append(b.affixes, affix)
		b.affixBytes += len(affix)
	}
	b.offsets = binary.LittleEndian.AppendUint16(b.offsets, uint16(len(b.entries)))
	b.entries = append(append(b.entries, byte(index<<formBits|form)), text...)
}

func splitTerm(term rdf.Term) (form int, affix, text string) {
	text = term.Value()
	switch {
	case term.Kind() == rdf.KindIRI:
		cut := len(text)
		for cut > 0 && text[cut-1] != '/' && text[cut-1] != '#' && text[cut-1] != ':' {
			cut--
		}
		return formIRI, text[:cut], text[cut:]
	case term.Kind() == rdf.KindBlank:
		cut := strings.LastIndexByte(text, blankSeparator) + 1
		return formBlank, text[:cut], text[cut:]
	case term.Kind() == rdf.KindTriple:
		return formBlank, tripleAffix, text[len(tripleAffix):]
	case term.Language() != "":
		return formTagged, lex.Tag(term), text
	case term.Datatype() == rdf.XSDString:
		return formTyped, "", text
	}
	return formTyped, term.Datatype(), text
}

// finish returns the page and starts the one that follows it.
func (b *termPageBuilder) finish() []byte {
	header := binary.AppendUvarint([]byte{byte(kindTerms)}, b.first)
	header = binary.AppendUvarint(header, uint64(len(b.affixes)))
	for _, affix := range b.affixes {
		header = append(binary.AppendUvarint(header, uint64(len(affix))), affix...)
	}
	header = binary.AppendUvarint(header, uint64(b.count()))
	page := make([]byte, 0, len(header)+len(b.offsets)+len(b.entries))
	page = append(append(append(page, header...), b.offsets...), b.entries...)
	*b = termPageBuilder{first: b.first + uint64(b.count()), affixes: b.affixes[:0], offsets: b.offsets[:0], entries: b.entries[:0]}
	return page
}
