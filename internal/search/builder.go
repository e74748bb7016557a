package search

import (
	"encoding/binary"
	"hash/crc32"
)

// builder makes a [segment].
type builder struct {
	words   vocabulary
	records []byte
	lists   map[term]*postingList
	touched []*postingList // by the item in hand
}

type postingList struct {
	done       []byte
	lastNumber int

	// In the item in hand:
	positions           []byte
	count, lastPosition int
}

func newBuilder() *builder { return &builder{words: vocabulary{}, lists: map[term]*postingList{}} }

// add indexes an item's texts, far enough apart that no phrase or passage joins two.
func (b *builder) add(r record, texts ...string) {
	offset := 0
	for _, text := range texts {
		length := eachToken(text, func(t token) { b.note(b.words.termOf(text[t.start:t.end]), offset+t.position) })
		r.length, offset = r.length+length, offset+length+passageLength
	}
	number := len(b.records) / recordSize
	for _, l := range b.touched {
		for _, n := range [...]int{number - l.lastNumber, l.count, len(l.positions)} {
			l.done = binary.AppendUvarint(l.done, uint64(n))
		}
		*l = postingList{done: append(l.done, l.positions...), lastNumber: number, positions: l.positions[:0]}
	}
	b.records, b.touched = r.appendTo(b.records), b.touched[:0]
}

func (b *builder) note(t term, position int) {
	l := b.lists[t]
	if l == nil {
		l = &postingList{}
		b.lists[t] = l
	}
	if l.count == 0 {
		b.touched = append(b.touched, l)
	}
	l.positions = binary.AppendUvarint(l.positions, uint64(position-l.lastPosition))
	l.count, l.lastPosition = l.count+1, position
}

func (b *builder) finish() []byte {
	const mostBuckets = 4096 // their offsets are read by every search
	buckets := make([][]term, min(mostBuckets, len(b.lists)/2+1))
	for t := range b.lists {
		i := uint64(t) % uint64(len(buckets))
		buckets[i] = append(buckets[i], t)
	}
	out := seal(le.AppendUint32(le.AppendUint32(nil, uint32(len(b.records)/recordSize)), uint32(len(buckets))), 0)
	out = append(out, b.records...)
	offsets := len(out)
	headEnd := offsets + 8*(len(buckets)+1)
	out = append(out, make([]byte, headEnd+crc32.Size-offsets)...)
	for i, terms := range buckets {
		start := len(out)
		le.PutUint64(out[offsets+8*i:], uint64(start))
		for _, t := range terms {
			list := b.lists[t].done
			out = append(binary.AppendUvarint(binary.AppendUvarint(out, uint64(t)), uint64(len(list))), list...)
		}
		out = seal(out, start)
	}
	le.PutUint64(out[headEnd-8:], uint64(len(out)))
	seal(out[:headEnd], sizesSize) // into the room left for it
	return out
}
