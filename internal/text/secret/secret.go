// Package secret finds credentials in text, by their shape. Call [Redact] on
// what is to be stored or passed on, and [Find] to say where they are.
//
// The work is linear in the text, and a pattern is compiled only once the text
// shows the word that it starts with.
package secret

import (
	"slices"
	"strings"
	"sync"
)

// Mark is what stands in a secret's place.
const Mark = "[redacted]"

// A Match is one secret, at text[Start:End].
type Match struct {
	Start, End int
	Form       string // such as "a private key"
}

// Redact returns text with [Mark] in place of each secret, and all else as it was.
func Redact(text string) (redacted string, count int) {
	found := Find(text)
	return replace(text, found, Mark), len(found)
}

// Hide is [Redact] for a caller that has nobody to tell.
func Hide(text string) string { return replace(text, Find(text), Mark) }

func replace(text string, found []Match, mark string) string {
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	copied := 0
	for _, m := range found {
		out.WriteString(text[copied:m.Start])
		out.WriteString(mark)
		copied = m.End
	}
	out.WriteString(text[copied:])
	return out.String()
}

// Find returns the secrets in text, in order and without overlaps.
func Find(text string) []Match {
	var found []Match
	all := allForms()
	var read [maxForms]int // how far each form has read, so that none reads a byte twice
	for at := 0; at+3 <= len(text); at++ {
		candidates := all.byByte[0][text[at]] & all.byByte[1][text[at+1]] & all.byByte[2][text[at+2]]
		for i := 0; candidates != 0; i, candidates = i+1, candidates>>1 {
			if candidates&1 == 0 || at < read[i] {
				continue
			}
			var m Match
			if m, read[i] = all.forms[i].match(text, at); m.End > m.Start {
				found = append(found, m)
			}
		}
	}
	return merged(found)
}

func merged(found []Match) []Match {
	slices.SortStableFunc(found, func(a, b Match) int { return a.Start - b.Start })
	distinct := found[:0]
	for _, m := range found {
		if last := len(distinct) - 1; last >= 0 && m.Start <= distinct[last].End {
			distinct[last].End = max(distinct[last].End, m.End)
		} else {
			distinct = append(distinct, m)
		}
	}
	return distinct
}

const maxForms = 32

// formTable has, for each of the first three bytes of a match, a bit for each
// form that may have that byte there.
type formTable struct {
	forms  []*form
	byByte [3][256]uint32
}

var allForms = sync.OnceValue(func() *formTable {
	table := &formTable{forms: forms()}
	for i, f := range table.forms {
		for _, opening := range f.openings {
			for place := range table.byByte {
				b := opening[place : place+1]
				table.byByte[place][b[0]] |= 1 << i
				if f.anyCase {
					table.byByte[place][strings.ToUpper(b)[0]] |= 1 << i
				}
			}
		}
	}
	return table
})
