// Package bytewise searches text and changes its case eight bytes at a time.
// Filters spend most of their time on these two jobs, and on prose the
// standard library is several times slower at both.
package bytewise

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
)

const (
	eachByte = 0x0101010101010101
	highBits = 0x8080808080808080
	// longestPart bounds the cost of checking a candidate, so that a search stays linear.
	longestPart = 64
)

// word returns the first eight bytes of text. It compiles to one load.
func word(text string) uint64 {
	_ = text[7]
	return uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[3])<<24 |
		uint64(text[4])<<32 | uint64(text[5])<<40 | uint64(text[6])<<48 | uint64(text[7])<<56
}

// Contains is [strings.Contains]. It looks for the first and the last byte of
// part together, since in prose any one letter is everywhere.
func Contains(text, part string) bool {
	if len(part) < 2 || len(part) > longestPart || len(text) < len(part) {
		return strings.Contains(text, part)
	}
	first, last := uint64(part[0])*eachByte, uint64(part[len(part)-1])*eachByte
	for ends := text[len(part)-1:]; len(ends) >= 8; text, ends = text[8:], ends[8:] {
		differences := (word(text) ^ first) | (word(ends) ^ last)
		for zeros := (differences - eachByte) &^ differences & highBits; zeros != 0; zeros &= zeros - 1 {
			if strings.HasPrefix(text[bits.TrailingZeros64(zeros)/8:], part) {
				return true
			}
		}
	}
	return strings.Contains(text, part)
}

// Upper returns text in upper case, in buffer if that has room. It gives up if
// text is not ASCII.
func Upper(buffer []byte, text string) ([]byte, bool) { return swapCase(buffer, text, 'a', 'z') }

// Lower is [Upper] for lower case.
func Lower(buffer []byte, text string) ([]byte, bool) { return swapCase(buffer, text, 'A', 'Z') }

func swapCase(buffer []byte, text string, first, last byte) ([]byte, bool) {
	const caseBit = 0x20
	buffer = append(buffer[:0], text...)
	// Added to an ASCII byte, these set its high bit if it is at least first, or past last.
	atLeast, past := uint64(0x80-first)*eachByte, uint64(0x7f-last)*eachByte
	rest := buffer
	for ; len(rest) >= 8; rest = rest[8:] {
		w := binary.LittleEndian.Uint64(rest)
		if w&highBits != 0 {
			return buffer, false
		}
		letters := (w + atLeast) &^ (w + past) & highBits
		binary.LittleEndian.PutUint64(rest, w^letters>>2)
	}
	for i, c := range rest {
		if c >= utf8.RuneSelf {
			return buffer, false
		}
		if first <= c && c <= last {
			rest[i] ^= caseBit
		}
	}
	return buffer, true
}
