package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Markdown is [Line] for a Markdown document: the result shows as the text
// itself, at the start of a line or within one. It escapes only what could be
// read as markup, since these files are read as plain text too.
func Markdown(text string) string {
	text = Line(text)
	strikes := strings.Count(text, "~") > 1
	marker := len(text) - len(strings.TrimLeft(text, "0123456789")) // where "1." has its dot
	var out strings.Builder
	var before rune
	for i, r := range text {
		after, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):])
		escape := false
		switch r {
		case '<':
			out.WriteString("&lt;")
			before = r
			continue
		case '\\', '`', '*', '[':
			escape = true
		case '~':
			escape = strikes
		case '_':
			escape = !isWordPart(before) || !isWordPart(after)
		case '&':
			escape = after == '#' || isWordPart(after)
		case '#':
			escape = i == 0 || before == ' ' && !isWordPart(after)
		case '>', '-', '+', '=', '|':
			escape = i == 0
		case '.', ')':
			escape = i == marker && i > 0 && (after == ' ' || i == len(text)-1)
		}
		if escape {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		before = r
	}
	return out.String()
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
