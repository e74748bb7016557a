package xregexp

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// classPattern is a pattern that is one class, as in [aeiou], or a run of it, as
// in \s+. Most replacements have such a pattern, and need no regexp.
type classPattern struct {
	class syntax.Inst
	ascii [utf8.RuneSelf]bool
	runs  bool
}

// asClassPattern returns nil for any other pattern.
func asClassPattern(re *syntax.Regexp) *classPattern {
	runs := re.Op == syntax.OpPlus && re.Flags&syntax.NonGreedy == 0
	if runs {
		re = re.Sub[0]
	}
	if re.Op != syntax.OpCharClass {
		return nil
	}
	p := &classPattern{class: syntax.Inst{Op: syntax.InstRune, Rune: re.Rune}, runs: runs}
	for c := range p.ascii {
		p.ascii[c] = p.class.MatchRune(rune(c))
	}
	return p
}

func (p *classPattern) replace(text, replacement string) string {
	var out strings.Builder
	out.Grow(len(text))
	inRun := false
	for _, r := range text {
		member := r < utf8.RuneSelf && p.ascii[r] || r >= utf8.RuneSelf && p.class.MatchRune(r)
		if !member {
			out.WriteRune(r)
		} else if !inRun {
			out.WriteString(replacement)
		}
		inRun = member && p.runs
	}
	return out.String()
}
