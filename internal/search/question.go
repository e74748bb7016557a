package search

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxTerms bounds the work for a pasted page. Later words are left out.
const maxTerms = 64

// A question is what was typed, as terms. Other fields refer to them by index.
type question struct {
	terms    []term
	counts   []bool    // whether a term is ranked on, as a stop word in a phrase is not
	pairs    [][2]int  // of terms that count and follow each other
	phrases  [][]int   // each of which a match must hold
	isLoose  bool      // a word outside the phrases counts
	initials [256]bool // of the terms' stems
}

// parseQuestion takes any text. A quote that is not closed is no quote.
func parseQuestion(text string, words vocabulary) question {
	stretches := strings.Split(strings.NewReplacer("“", `"`, "”", `"`, "„", `"`).Replace(text), `"`)
	q := readStretches(stretches, words, isStopWord)
	if !slices.Contains(q.counts, true) {
		q = readStretches(stretches, words, func(string) bool { return false })
	}
	return q
}

func readStretches(stretches []string, words vocabulary, isStop func(string) bool) (q question) {
	previous := -1
	for i, text := range stretches {
		isQuoted := i%2 == 1 && i < len(stretches)-1
		var phrase []int
		eachToken(text, func(t token) {
			written := text[t.start:t.end]
			counts, inPhrase := !isStop(fold(written)), isQuoted && t.form != part
			if t.form == character || !counts && !inPhrase || len(q.terms) == maxTerms {
				return
			}
			index := q.add(words.termOf(written), counts)
			for _, initial := range initialsOf(stem(fold(written))) {
				q.initials[initial] = true
			}
			if inPhrase {
				phrase = append(phrase, index)
			}
			if !counts {
				return
			}
			if pair := [2]int{previous, index}; previous >= 0 && previous != index && !slices.Contains(q.pairs, pair) {
				q.pairs = append(q.pairs, pair)
			}
			previous, q.isLoose = index, q.isLoose || !isQuoted
		})
		if len(phrase) > 0 {
			q.phrases = append(q.phrases, phrase)
		}
	}
	return q
}

// indexOf returns the index of a word's term, or -1. Most words need no stemming for that.
func (q *question) indexOf(word string, words vocabulary) int {
	if word[0] < utf8.RuneSelf && !q.initials[word[0]|0x20] {
		return -1
	}
	return slices.Index(q.terms, words.termOf(word))
}

func (q *question) add(t term, counts bool) int {
	index := slices.Index(q.terms, t)
	if index < 0 {
		index, q.terms, q.counts = len(q.terms), append(q.terms, t), append(q.counts, false)
	}
	q.counts[index] = q.counts[index] || counts
	return index
}

// phraseEnds returns the positions at which a phrase ends, given those of each
// term. The next word of a phrase may also be a part of the same identifier.
func phraseEnds(phrase []int, positions [][]int) []int {
	ends := positions[phrase[0]]
	for i, index := range phrase[1:] {
		var next []int
		for _, at := range positions[index] {
			_, follows := slices.BinarySearch(ends, at-1)
			if _, shares := slices.BinarySearch(ends, at); follows || shares && index != phrase[i] {
				next = append(next, at)
			}
		}
		if ends = next; len(ends) == 0 {
			break
		}
	}
	return ends
}
