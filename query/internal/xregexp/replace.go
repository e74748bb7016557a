package xregexp

import (
	"fmt"
	"strings"
	"sync/atomic"
)

// template is a replacement string, read.
type template struct {
	source  string
	valid   bool
	goForm  string // as regexp.Expand takes it
	literal int    // bytes written for each match, besides groups
	groups  int    // references to groups
}

// verbatim reports whether goForm is the very text to write.
func (t *template) verbatim() bool { return len(t.goForm) == t.literal }

// parseTemplate reads a replacement in which $N names one of count groups, and
// \$ and \\ are the only escapes.
func parseTemplate(source string, count int) template {
	t := template{source: source}
	var form strings.Builder
	for i := 0; i < len(source); i++ {
		c := source[i]
		switch c {
		case '$':
			group, length := groupNumber(source[i+1:], count)
			if length == 0 {
				return t
			}
			fmt.Fprintf(&form, "${%d}", group)
			t.groups++
			i += length
			continue
		case '\\':
			if i++; i == len(source) || source[i] != '\\' && source[i] != '$' {
				return t
			}
			if c = source[i]; c == '$' {
				form.WriteByte('$')
			}
		}
		form.WriteByte(c)
		t.literal++
	}
	t.goForm, t.valid = form.String(), true
	return t
}

// groupNumber reads as many digits as name one of count groups, and at least one.
func groupNumber(text string, count int) (group, length int) {
	for length < len(text) && text[length]-'0' <= 9 {
		next := group*10 + int(text[length]-'0')
		if next > max(count, 9) {
			break
		}
		group = next
		length++
	}
	return group, length
}

// Replace replaces every match in text. It fails if the pattern matches the
// empty string, if the replacement is malformed, or if fits refuses the size of
// the result, in which each reference to a group counts as the whole match.
func (r *Regexp) Replace(text, replacement string, fits func(size int) bool) (string, bool) {
	t := &r.template
	switch {
	case t.valid && t.source == replacement:
	case r.quoted:
		*t = template{source: replacement, valid: true, goForm: strings.ReplaceAll(replacement, "$", "$$"), literal: len(replacement)}
	default:
		*t = parseTemplate(replacement, r.re.NumSubexp())
	}
	if r.matchesEmpty || !t.valid {
		return "", false
	}
	if !r.Match(text) {
		return text, true
	}
	if literal, complete := r.re.LiteralPrefix(); complete && r.filter.exact && t.verbatim() {
		if !fits(len(text) + strings.Count(text, literal)*(t.literal-len(literal))) {
			return "", false
		}
		return strings.ReplaceAll(text, literal, t.goForm), true
	}
	// Measuring costs a second pass, so it is done only when the result could be large.
	const surelySmall = 1 << 20
	if (len(text)+1)*(1+t.literal+t.groups) > surelySmall && !fits(r.measure(text)) {
		return "", false
	}
	if r.class != nil && t.verbatim() {
		return r.class.replace(text, t.goForm), true
	}
	goForm := t.goForm
	return r.await(text, func() string { return r.re.ReplaceAllString(text, goForm) }), true
}

// measure returns an upper bound on the size of text after replacement.
func (r *Regexp) measure(text string) int {
	var size atomic.Int64 // the replacement may outlive this call
	literal, groups := r.template.literal, r.template.groups
	unmatched := r.await(text, func() string {
		return r.re.ReplaceAllStringFunc(text, func(match string) string {
			size.Add(int64(literal + groups*len(match)))
			return ""
		})
	})
	return int(size.Load()) + len(unmatched)
}
