package xregexp

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSubtractions bounds the nesting of classes such as [a-z-[aeiou]].
const maxSubtractions = 32

// translator rewrites an XPath pattern in Go's syntax. Its fault is sticky.
type translator struct {
	flags
	rest string
	err  error
}

func translate(pattern string, f flags) (string, error) {
	var out strings.Builder
	if f.fold {
		out.WriteString("(?i)")
	}
	if f.multiline {
		out.WriteString("(?m)")
	}
	t := translator{flags: f, rest: pattern}
	if f.quoted {
		out.WriteString(regexp.QuoteMeta(pattern))
		t.rest = ""
	}
	for t.rest != "" && out.Len() <= maxPatternSize {
		out.WriteString(t.piece())
	}
	if out.Len() > maxPatternSize {
		t.fail(errTooLarge())
	}
	return out.String(), t.err
}

func (t *translator) fail(err error) string {
	if t.err == nil {
		t.err = err
	}
	t.rest = ""
	return ""
}

func (t *translator) next() rune {
	if t.rest == "" {
		t.fail(errInvalid)
	}
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

func (t *translator) accept(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

// skipSpace drops the white space that the x flag allows outside classes.
func (t *translator) skipSpace() bool {
	before := len(t.rest)
	if t.extended {
		t.rest = strings.TrimLeft(t.rest, " \t\r\n")
	}
	return len(t.rest) < before
}

// piece translates what comes next outside a class.
func (t *translator) piece() string {
	switch {
	case t.skipSpace():
		return ""
	case t.accept("(?="), t.accept("(?!"), t.accept("(?<="), t.accept("(?<!"):
		return t.fail(unsupported("looking ahead or behind"))
	case t.accept("(?s)"):
		t.dotAll = true
		return ""
	case t.accept("["):
		return t.class(0)
	case t.accept(`\`):
		t.skipSpace()
		return t.escapeOutside()
	case t.accept("."):
		if t.dotAll {
			return `(?s:.)`
		}
		return `[^\n\r]`
	}
	return string(t.next())
}

func (t *translator) escapeOutside() string {
	switch {
	case t.accept("b"):
		return `\b`
	case t.accept("B"):
		return `\B`
	case t.rest != "" && '1' <= t.rest[0] && t.rest[0] <= '9':
		return t.fail(unsupported(`the back-reference \` + t.rest[:1]))
	}
	members, single := t.escape()
	if single {
		return members
	}
	if t.fold {
		return "(?-i:[" + members + "])" // \p{Lu} stays upper case
	}
	return "[" + members + "]"
}

// The members of the classes that XML Schema names.
const (
	spaces     = ` \t\n\r`
	nameStarts = `:A-Z_a-z\xC0-\xD6\xD8-\xF6\xF8-\x{2FF}\x{370}-\x{37D}\x{37F}-\x{1FFF}\x{200C}\x{200D}\x{2070}-\x{218F}` +
		`\x{2C00}-\x{2FEF}\x{3001}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFFD}\x{10000}-\x{EFFFF}`
	nameParts = nameStarts + `\-.0-9\xB7\x{300}-\x{36F}\x{203F}\x{2040}`
	wordParts = `\p{L}\p{M}\p{N}\p{S}`
)

// escape translates what follows a backslash into the inside of a class, and
// tells whether that is a single character.
func (t *translator) escape() (members string, single bool) {
	letter := t.next()
	switch letter {
	case 'n', 'r', 't':
		return `\` + string(letter), true
	case 'd', 'D':
		members = `\p{Nd}`
	case 's', 'S':
		members = spaces
	case 'w', 'W':
		members = wordParts
	case 'i', 'I':
		members = nameStarts
	case 'c', 'C':
		members = nameParts
	case 'p', 'P':
		members = t.property()
	default:
		if unicode.IsLetter(letter) || unicode.IsDigit(letter) {
			return t.fail(errInvalid), true
		}
		return character(letter), true
	}
	if unicode.IsUpper(letter) {
		members = t.spellOut("[^"+members+"]", false)
	}
	return members, false
}

// property translates the braces after \p: a category, or Is and a block.
func (t *translator) property() string {
	opened := t.accept("{")
	name, rest, closed := strings.Cut(t.rest, "}")
	if !opened || !closed {
		return t.fail(errInvalid)
	}
	t.rest = rest
	block, isBlock := strings.CutPrefix(name, "Is")
	if !isBlock {
		return `\p{` + name + "}"
	}
	if members, ok := blockMembers(block); ok {
		return members
	}
	return t.fail(unsupported(fmt.Sprintf("the Unicode block %.40q", block)))
}

func character(r rune) string { return fmt.Sprintf(`\x{%X}`, r) }

// class translates a class whose "[" has been read.
func (t *translator) class(depth int) string {
	var members strings.Builder
	members.WriteString("[")
	if t.accept("^") {
		members.WriteString("^")
	}
	for empty := true; t.err == nil; empty = false {
		switch {
		case members.Len() > maxPatternSize || depth > maxSubtractions:
			t.fail(errTooLarge())
		case !empty && t.accept("]"):
			return members.String() + "]"
		case !empty && t.accept("-["):
			return t.subtract(members.String()+"]", depth)
		default:
			members.WriteString(t.member())
		}
	}
	return ""
}

// subtract reads the class that is taken from another. A - B is not (not A or B).
func (t *translator) subtract(class string, depth int) string {
	removed := t.class(depth + 1)
	if !t.accept("]") {
		return t.fail(errInvalid)
	}
	outside := t.spellOut("[^"+t.spellOut(class, t.fold)+"]", false)
	return "[^" + outside + t.spellOut(removed, t.fold) + "]"
}

// member translates a character, a range or an escape inside a class.
func (t *translator) member() string {
	first, single := t.endpoint()
	if !single || strings.HasPrefix(t.rest, "-]") || strings.HasPrefix(t.rest, "-[") || !t.accept("-") {
		return first
	}
	last, single := t.endpoint()
	if !single {
		return t.fail(errInvalid)
	}
	return first + "-" + last
}

func (t *translator) endpoint() (members string, single bool) {
	if t.accept(`\`) {
		return t.escape()
	}
	return character(t.next()), true
}

// spellOut returns the members of a class in Go's syntax as plain ranges.
func (t *translator) spellOut(class string, fold bool) string {
	// A surrogate matches no text. Adding one keeps the result from being empty.
	const nothing = `\x{D800}`
	if fold {
		class = "(?i)" + class
	}
	tree, err := syntax.Parse(class, syntax.Perl)
	if err != nil {
		return t.fail(explain(err))
	}
	var members strings.Builder
	members.WriteString(nothing)
	ranges := rangesOf(tree)
	for i := 0; i < len(ranges); i += 2 {
		members.WriteString(character(ranges[i]) + "-" + character(ranges[i+1]))
	}
	return members.String()
}

// rangesOf returns the first and last character of each range of a parsed class,
// which the parser may have reduced to a simpler operator.
func rangesOf(class *syntax.Regexp) []rune {
	switch class.Op {
	case syntax.OpAnyChar:
		return []rune{0, unicode.MaxRune}
	case syntax.OpAnyCharNotNL:
		return []rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune}
	case syntax.OpLiteral:
		first := class.Rune[0]
		ranges := []rune{first, first}
		for r := unicode.SimpleFold(first); class.Flags&syntax.FoldCase != 0 && r != first; r = unicode.SimpleFold(r) {
			ranges = append(ranges, r, r)
		}
		return ranges
	default:
		return class.Rune
	}
}
