package search

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"

	"github.com/base/base/internal/storage"
)

// A segment is an index of some items, and never changes. It is a run of blocks,
// each followed by its checksum:
//
//	sizes     the number of records and of buckets
//	head      a record for each item, then the offset of each bucket and of the end
//	buckets   for each term that hashes there: the term, a length, and its postings
//
// A posting is the distance from the last record's number, the count of
// positions, their length in bytes, and the distance of each from the last.
type segment struct {
	Name string
	Dead []int // records whose item has changed or gone, in rising order

	data             io.ReaderAt
	size             int64
	records, offsets []byte
}

var errDamaged = errors.New("the search index is damaged")

// A record is what ranking and filtering need to know of an item.
type record struct {
	subject storage.ID
	stamp   uint64 // changes with any of its quads
	updated int64  // in Unix time
	length  int    // in positions
	kind    uint8  // an index of Kinds
	open    bool
}

const (
	recordSize = 30
	sizesSize  = 8 + crc32.Size
)

var le = binary.LittleEndian

func (r record) appendTo(out []byte) []byte {
	out = le.AppendUint64(le.AppendUint64(le.AppendUint64(out, uint64(r.subject)), r.stamp), uint64(r.updated))
	out = append(le.AppendUint32(out, uint32(r.length)), r.kind, 0)
	if r.open {
		out[len(out)-1] = 1
	}
	return out
}

func (s *segment) len() int { return len(s.records) / recordSize }

func (s *segment) record(number int) record {
	b := s.records[number*recordSize:][:recordSize]
	return record{storage.ID(le.Uint64(b)), le.Uint64(b[8:]), int64(le.Uint64(b[16:])), int(le.Uint32(b[24:])), b[28], b[29] != 0}
}

func (s *segment) isDead(number int) bool {
	_, dead := slices.BinarySearch(s.Dead, number)
	return dead
}

func seal(out []byte, start int) []byte { return le.AppendUint32(out, crc32.ChecksumIEEE(out[start:])) }

func unseal(sealed []byte) ([]byte, error) {
	end := len(sealed) - crc32.Size
	if end < 0 || le.Uint32(sealed[end:]) != crc32.ChecksumIEEE(sealed[:end]) {
		return nil, errDamaged
	}
	return sealed[:end], nil
}

func (s *segment) block(start, end int64) ([]byte, error) {
	if start < 0 || start > end || end > s.size {
		return nil, errDamaged
	}
	sealed := make([]byte, end-start)
	if _, err := s.data.ReadAt(sealed, start); err != nil {
		return nil, errors.Join(errDamaged, err)
	}
	return unseal(sealed)
}

// load reads the head.
func (s *segment) load(data io.ReaderAt, size int64) error {
	s.data, s.size = data, size
	sizes, err := s.block(0, sizesSize)
	if err != nil {
		return err
	}
	records, buckets := int64(le.Uint32(sizes))*recordSize, int64(le.Uint32(sizes[4:]))
	head, err := s.block(sizesSize, sizesSize+records+8*(buckets+1)+crc32.Size)
	if err != nil || buckets == 0 {
		return errDamaged
	}
	s.records, s.offsets = head[:records], head[records:]
	return nil
}

// A posting is where a term occurs in one item.
type posting struct {
	number, count int
	positions     []byte
}

// postings returns those of a term in the live records, in their order.
func (s *segment) postings(t term) (found []posting, err error) {
	offsets := s.offsets[8*(uint64(t)%uint64(len(s.offsets)/8-1)):]
	bucket, err := s.block(int64(le.Uint64(offsets)), int64(le.Uint64(offsets[8:])))
	if err != nil {
		return nil, err
	}
	in := reader{rest: bucket}
	for len(in.rest) > 0 {
		if other, list := term(in.number()), in.bytes(); other == t {
			in.rest = list
			break
		}
	}
	found = make([]posting, 0, min(s.len(), len(in.rest)/4))
	for number := uint64(0); len(in.rest) > 0; {
		if number += in.number(); number >= uint64(s.len()) {
			return nil, errDamaged
		}
		if p := (posting{int(number), int(in.number()), in.bytes()}); !s.isDead(p.number) {
			found = append(found, p)
		}
	}
	return found, in.err
}

func (p posting) appendPositions(positions []int) []int {
	at := 0
	for in := (reader{rest: p.positions}); len(in.rest) > 0; {
		at += int(in.number())
		positions = append(positions, at)
	}
	return positions
}

// reader takes numbers and runs of bytes. After a fault it is empty.
type reader struct {
	rest []byte
	err  error
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.rest, r.err = nil, errDamaged
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) bytes() (taken []byte) {
	if size := r.number(); size > uint64(len(r.rest)) {
		r.rest, r.err = nil, errDamaged
	} else {
		taken, r.rest = r.rest[:size], r.rest[size:]
	}
	return taken
}
