package lex

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// decode checks and unescapes the inside of a string or an IRI, which starts
// at an index of the window.
func decode(raw string, at int) (string, *fault) {
	if !utf8.ValidString(raw) {
		return "", &fault{at + firstInvalidByte(raw), notUTF8}
	}
	text, bad := Unescape(raw)
	switch {
	case bad < 0:
		return text, nil
	case bad+1 < len(raw) && raw[bad+1]|0x20 == 'u':
		return "", &fault{at + bad, `expected a Unicode character as \u and 4 hexadecimal digits or \U and 8, and not a surrogate`}
	}
	return "", &fault{at + bad, `expected one of t b n r f " ' \ u U after '\'; write '\\' for a backslash`}
}

func firstInvalidByte(s string) int {
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return len(s)
}

// Unescape replaces the backslash escapes of a string. It returns the index of
// the first bad one, or -1.
func Unescape(raw string) (text string, bad int) {
	const letters, meanings = `tbnrf"'\`, "\t\b\n\r\f\"'\\"
	if strings.IndexByte(raw, '\\') < 0 {
		return raw, -1
	}
	var b strings.Builder
	b.Grow(len(raw))
	for i := 0; ; {
		plain := strings.IndexByte(raw[i:], '\\')
		if plain < 0 {
			b.WriteString(raw[i:])
			return b.String(), -1
		}
		b.WriteString(raw[i : i+plain])
		if i += plain; i+1 == len(raw) {
			return "", i
		}
		if which := strings.IndexByte(letters, raw[i+1]); which >= 0 {
			b.WriteByte(meanings[which])
			i += 2
		} else if r, size := codePoint(raw[i:]); size > 0 {
			b.WriteRune(r)
			i += size
		} else {
			return "", i
		}
	}
}

// codePoint reads the \u or \U escape that s starts with. Without a valid one
// the size is 0.
func codePoint(s string) (r rune, size int) {
	switch {
	case strings.HasPrefix(s, `\u`):
		size = len(`\u0000`)
	case strings.HasPrefix(s, `\U`):
		size = len(`\U00000000`)
	}
	if size == 0 || size > len(s) {
		return 0, 0
	}
	n, err := strconv.ParseUint(s[2:size], 16, 31)
	if err != nil || !utf8.ValidRune(rune(n)) {
		return 0, 0
	}
	return rune(n), size
}
