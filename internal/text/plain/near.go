package plain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// nearMatches returns up to three candidates that word may have been meant for, best
// first: those a few typos away, then those that contain it.
func nearMatches(word string, candidates []string) []string {
	type match struct {
		text  string
		typos int
	}
	lower := strings.ToLower(word)
	allowed := min(3, max(1, len(lower)/3))
	var matches []match
	for _, candidate := range candidates {
		other := strings.ToLower(candidate)
		if n := Typos(lower, other); n <= allowed {
			matches = append(matches, match{candidate, n})
		} else if len(lower) > 1 && strings.Contains(other, lower) || len(other) > 3 && strings.Contains(lower, other) {
			matches = append(matches, match{candidate, allowed + 1})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.typos, b.typos), cmp.Compare(a.text, b.text))
	})
	matches = slices.Compact(matches)
	var nearest []string
	for _, m := range matches[:min(3, len(matches))] {
		nearest = append(nearest, m.text)
	}
	return nearest
}

// DidYouMean words the result of nearMatches as a hint, or returns "" when nothing is near.
func DidYouMean(word string, candidates []string) string {
	nearest := nearMatches(word, candidates)
	if len(nearest) == 0 {
		return ""
	}
	for i := range nearest {
		nearest[i] = Quote(nearest[i])
	}
	return "did you mean " + strings.Join(nearest, " or ") + "?"
}

// Typos counts the mistakes in typing that lie between two words: a changed
// letter, a swapped pair, or up to two letters more or fewer.
func Typos(a, b string) int {
	const longest = 256 // the work is quadratic, and nobody mistypes a word this long
	if max(len(a), len(b)) > longest {
		return longest
	}
	return (smetrics.WagnerFischer(a, b, 1, 1, 2) + 1) / 2
}
