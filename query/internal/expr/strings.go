package expr

import (
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"

	"github.com/base/base/graph/rdf"
)

func strLen(v Value) Value {
	if !v.isText() {
		return Value{}
	}
	return FromInt(int64(utf8.RuneCountInString(v.text())))
}

// substr takes the characters whose positions, counted from 1, are at least
// the start and less than the start plus the length. As in XPath, both may be
// any number, and are rounded.
func substr(args []Func) Func {
	return func(row Row) Value {
		source, start := args[0](row), args[1](row)
		if !source.isText() || start.class != classNumber {
			return Value{}
		}
		from, to := start.number().Round().Float64(), math.Inf(1)
		if len(args) == 3 {
			length := args[2](row)
			if length.class != classNumber {
				return Value{}
			}
			to = from + length.number().Round().Float64()
		}
		if from = max(from, 1); from < to {
			text := source.text()
			text = text[offsetOf(text, from-1):]
			return source.withText(text[:offsetOf(text, to-from)])
		}
		return source.withText("")
	}
}

// offsetOf returns the bytes taken by text's first count characters.
func offsetOf(text string, count float64) int {
	if count < float64(len(text)) {
		left := int(count)
		for offset := range text {
			if left == 0 {
				return offset
			}
			left--
		}
	}
	return len(text)
}

// changeCase compiles UCASE or LCASE. Past ASCII it uses Unicode's full
// mappings, under which "ß" becomes "SS".
func (s *Scope) changeCase(operand Func, ascii func([]byte, string) ([]byte, bool), full cases.Caser) Func {
	var buffer []byte
	return func(row Row) Value {
		v := operand(row)
		if !v.isText() {
			return Value{}
		}
		text := v.text()
		var done bool
		if buffer, done = ascii(buffer, text); !done {
			text = full.String(text)
		} else if string(buffer) != text {
			text = string(buffer)
		}
		if !s.fits(len(text)) {
			return Value{}
		}
		return v.withText(text)
	}
}

// compatible reports whether b may be looked for in a.
func compatible(a, b *Value) bool {
	return a.isText() && (b.class == classString ||
		b.class == classLangString && sameTag(a.term, b.term))
}

func sameTag(a, b rdf.Term) bool {
	return strings.EqualFold(a.Language(), b.Language()) && a.Direction() == b.Direction()
}

func textTest(args []Func, test func(text, part string) bool) Func {
	left, right := args[0], args[1]
	return func(row Row) Value {
		a, b := left(row), right(row)
		if !compatible(&a, &b) {
			return Value{}
		}
		return fromBool(test(a.text(), b.text()))
	}
}

func strBefore(a, b Value) Value {
	before, _ := cut(&a, &b)
	return before
}

func strAfter(a, b Value) Value {
	_, after := cut(&a, &b)
	return after
}

// cut splits a at the first b. Without one, both halves are empty and lose a's language.
func cut(a, b *Value) (before, after Value) {
	if !compatible(a, b) {
		return Value{}, Value{}
	}
	left, right, found := strings.Cut(a.text(), b.text())
	if !found {
		return fromString(""), fromString("")
	}
	return a.withText(left), a.withText(right)
}

func (s *Scope) encodeForURI(v Value) Value {
	if !v.isText() {
		return Value{}
	}
	const hex = "0123456789ABCDEF"
	encoded := make([]byte, 0, len(v.text())+16)
	for _, c := range []byte(v.text()) {
		if 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '_' || c == '.' || c == '~' {
			encoded = append(encoded, c)
		} else {
			encoded = append(encoded, '%', hex[c>>4], hex[c&15])
		}
		if !s.fits(len(encoded)) {
			return Value{}
		}
	}
	return fromString(string(encoded))
}

// concat keeps a language tag and a direction only if every argument has the same.
func (s *Scope) concat(args []Func) Func {
	return func(row Row) Value {
		var room [8]string
		parts, size, like := room[:0], 0, rdf.String("")
		for i, arg := range args {
			v := arg(row)
			if size += len(v.text()); !v.isText() || !s.fits(size) {
				return Value{}
			}
			parts = append(parts, v.text())
			if i == 0 {
				like = v.term
			} else if !sameTag(like, v.term) {
				like = rdf.String("")
			}
		}
		return FromTerm(like.WithValue(strings.Join(parts, "")))
	}
}

// langMatches is the basic filtering of RFC 4647.
func langMatches(tagValue, rangeValue Value) Value {
	if tagValue.class != classString || rangeValue.class != classString {
		return Value{}
	}
	tag, prefix := tagValue.text(), rangeValue.text()
	if prefix == "*" {
		return fromBool(tag != "")
	}
	if len(tag) > len(prefix) && tag[len(prefix)] == '-' {
		tag = tag[:len(prefix)]
	}
	return fromBool(strings.EqualFold(tag, prefix))
}
