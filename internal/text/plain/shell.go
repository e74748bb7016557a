package plain

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Command writes words as one line that a POSIX shell reads back as those words.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Verb writes the command that applies a verb, such as "fork show", to some items.
func Verb(verb string, global bool, slugs ...string) string {
	if global {
		verb += " -g"
	}
	if slices.ContainsFunc(slugs, func(slug string) bool { return strings.HasPrefix(slug, "-") }) {
		verb += " --"
	}
	return strings.TrimSpace("base " + verb + " " + Command(slugs...))
}

// Quote writes one shell word, on one line, in quotes only where it needs them.
func Quote(word string) string {
	switch {
	case word != "" && !strings.ContainsFunc(word, needsQuotes):
		return word
	case HasControl(word):
		return escapedQuote(word)
	default:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
}

func needsQuotes(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_./:@%+,", r)
}

// escapedQuote uses $'…', the one form that can spell a control character.
func escapedQuote(word string) string {
	var b strings.Builder
	b.WriteString("$'")
	for word != "" {
		r, size := utf8.DecodeRuneInString(word)
		if isControl(r) || r == utf8.RuneError || r == '\'' || r == '\\' {
			for _, c := range []byte(word[:size]) {
				fmt.Fprintf(&b, `\%03o`, c)
			}
		} else {
			b.WriteRune(r)
		}
		word = word[size:]
	}
	return b.String() + "'"
}
