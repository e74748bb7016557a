package plain

import (
	"cmp"
	"slices"
	"strings"
)

// nearMatches returns up to three candidates that word may have been meant for, best
// first: those a few slips away, then those that contain it.
func nearMatches(word string, candidates []string) []string {
	type match struct {
		text  string
		slips int
	}
	lower := strings.ToLower(word)
	typed := []rune(lower)
	allowed := min(3, max(1, len(typed)/3))
	var matches []match
	for _, candidate := range candidates {
		other := strings.ToLower(candidate)
		if n := slips(typed, []rune(other), allowed); n <= allowed {
			matches = append(matches, match{candidate, n})
		} else if len(typed) > 1 && strings.Contains(other, lower) || len(other) > 3 && strings.Contains(lower, other) {
			matches = append(matches, match{candidate, allowed + 1})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.slips, b.slips), cmp.Compare(a.text, b.text))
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

// slips counts the insertions, deletions, changes and swaps between a and b.
// Any result above limit only means "too many".
func slips(a, b []rune, limit int) int {
	const longest = 256 // the table is quadratic, and nobody mistypes a word this long
	if len(a) > len(b)+limit || len(b) > len(a)+limit || len(a) > longest {
		return limit + 1
	}
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range b {
			change := previous[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
