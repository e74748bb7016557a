package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"
)

// A term is the hash of a word's stem, so the index holds no text.
type term uint64

// A token is text[start:end]. The parts of an identifier share its position.
type token struct {
	start, end, position int
	form                 form
}

type form uint8

const (
	word      form = iota
	part           // of an identifier such as parseRefundID
	character      // one of several in a script that has no spaces
	pair           // two of those
)

// eachToken calls visit with the tokens of a text, and returns how many positions they take.
func eachToken(text string, visit func(token)) (positions int) {
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case !isWordRune(r):
			at += size
		case isUnspaced(r):
			at, positions = eachCharacter(text, at, positions, visit)
		default:
			end := wordEnd(text, at)
			visit(token{at, end, positions, word})
			eachPart(text, token{at, end, positions, part}, visit)
			at, positions = end, positions+1
		}
	}
	return positions
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.L, unicode.N, unicode.M) && !unicode.Is(unicode.Variation_Selector, r)
}

// isUnspaced counts Hangul too, whose words carry their particles.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func wordEnd(text string, start int) int {
	for i, r := range text[start:] {
		if !isWordRune(r) || isUnspaced(r) {
			return start + i
		}
	}
	return len(text)
}

// eachPart cuts an identifier before a capital that follows a small letter or that starts a word, as in HTTPServer.
func eachPart(text string, whole token, visit func(token)) {
	p, last := whole, rune(0)
	for i, r := range text[whole.start:whole.end] {
		if at := whole.start + i; i > 0 && unicode.IsUpper(r) {
			rest := text[at+utf8.RuneLen(r) : whole.end]
			next, _ := utf8.DecodeRuneInString(rest)
			if unicode.IsLower(last) || unicode.IsLower(next) && rest != "s" { // "IDs" is one word
				p.end = at
				visit(p)
				p.start = at
			}
		}
		last = r
	}
	if p.end = whole.end; p.start > whole.start {
		visit(p)
	}
}

// eachCharacter visits a run of unspaced text as its characters and their overlapping pairs.
func eachCharacter(text string, at, position int, visit func(token)) (end, positions int) {
	previous := -1
	for at < len(text) {
		if r, _ := utf8.DecodeRuneInString(text[at:]); !isUnspaced(r) || !isWordRune(r) {
			break
		}
		end := at + norm.NFC.NextBoundaryInString(text[at:], true)
		next, _ := utf8.DecodeRuneInString(text[end:])
		if previous < 0 && !isUnspaced(next) {
			visit(token{at, end, position, word})
		} else {
			visit(token{at, end, position, character})
		}
		if previous >= 0 {
			visit(token{previous, end, position, pair})
		}
		previous, at, position = at, end, position+1
	}
	return at, position
}

// fold takes away case, accents and width.
func fold(text string) string {
	text = strings.ToLower(text)
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	var folded strings.Builder
	for _, r := range strings.ToLower(norm.NFKD.String(text)) {
		if plain, ok := plainLetter(r); ok {
			folded.WriteString(plain)
		} else if r < 0x300 || r > 0x36F {
			folded.WriteRune(r)
		}
	}
	return folded.String()
}

// plainLetter covers the letters that Unicode does not take apart.
func plainLetter(r rune) (string, bool) {
	_, rest, ok := strings.Cut("ßss æae œoe øo łl đd ıi ςσ ", string(r))
	plain, _, _ := strings.Cut(rest, " ")
	return plain, ok && r >= utf8.RuneSelf
}

// vocabulary remembers the terms of the words that it has seen, since stemming is slow.
type vocabulary map[string]term

func (v vocabulary) termOf(word string) term {
	t, ok := v[word]
	if !ok {
		t = term(xxhash.Sum64String(stem(fold(word))))
		v[word] = t
	}
	return t
}
