package search

import (
	"strings"
	"unicode/utf8"

	"github.com/base/base/internal/text/plain"
)

// The size of a snippet: the words before and from its first match, and its bytes at most.
const (
	snippetLead   = 6
	snippetLength = 26
	snippetBytes  = 400
)

// Span is a range of bytes.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// snippet returns the best passage of a text on one line, and the matches in it.
func (r *ranking) snippet(text string, words vocabulary) (snippet string, marks []Span) {
	var starts []int // of each position
	positions := make([][]int, len(r.terms))
	eachToken(text, func(t token) {
		if t.position == len(starts) {
			starts = append(starts, t.start)
		}
		if i := r.indexOf(text[t.start:t.end], words); i >= 0 {
			positions[i] = append(positions[i], t.position)
		}
	})
	first, _ := r.bestPassage(positions, snippetLength)
	if len(r.phrases) > 0 {
		if ends := phraseEnds(r.phrases[0], positions); len(ends) > 0 {
			first = max(0, ends[0]-len(r.phrases[0])+1)
		}
	}
	snippet = cut(text, starts, first)
	eachToken(snippet, func(t token) {
		i, last := r.indexOf(snippet[t.start:t.end], words), len(marks)-1
		switch {
		case i < 0 || !r.counts[i]:
		case last >= 0 && t.start <= marks[last].End:
			marks[last] = Span{min(marks[last].Start, t.start), max(marks[last].End, t.end)}
		default:
			marks = append(marks, Span{t.start, t.end})
		}
	})
	return snippet, marks
}

// cut returns the words around a position, from the start of their line if that is near.
func cut(text string, starts []int, position int) string {
	start, end, before, after := 0, len(text), "", ""
	if position < len(starts) {
		match := starts[position]
		if position > snippetLead {
			start = starts[position-snippetLead]
		}
		start = max(start, match-snippetBytes/4)
		if line := strings.LastIndexByte(text[start:match], '\n'); line >= 0 {
			start += line + 1
		} else if start > 0 {
			before = "…"
		}
	}
	if last := position + snippetLength; last < len(starts) {
		end = starts[last]
	}
	if end = min(end, start+snippetBytes); end < len(text) {
		after = "…"
	}
	for start < end && !utf8.RuneStart(text[start]) {
		start++
	}
	return before + plain.Line(strings.ToValidUTF8(text[start:end], "")) + after
}
