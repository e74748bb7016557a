package xregexp

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/base/base/query/internal/bytewise"
)

// maxChoices bounds the strings of one requirement: each costs a search.
const maxChoices = 32

// choices is a set of strings, of which a match must contain one.
type choices []string

// prefilter rules texts out by substring search, which is faster than any
// matching.
type prefilter struct {
	required []choices // of each group, one must occur
	fold     bool      // the strings and the text are case-folded
	exact    bool      // passing is the same as matching
	buffer   []byte
}

func newPrefilter(tree *syntax.Regexp) prefilter {
	if failsEarly(tree) {
		return prefilter{}
	}
	a := analysis{fold: foldsCase(tree)}
	all, required := a.analyse(tree)
	p := prefilter{fold: a.fold, exact: all != nil && !a.loose}
	if all != nil {
		required = []choices{all}
	}
	// Long strings are the rarest, so they go first, and few more are worth a search.
	slices.SortStableFunc(required, func(a, b choices) int { return b.shortest() - a.shortest() })
	p.required = required[:min(len(required), 2)]
	return p
}

// failsEarly reports whether re starts with ^ and a literal, so that matching
// costs less than a search would.
func failsEarly(re *syntax.Regexp) bool {
	return re.Op == syntax.OpConcat && re.Sub[0].Op == syntax.OpBeginText && re.Sub[1].Op == syntax.OpLiteral
}

func (p *prefilter) admits(text string) bool {
	if p.fold && len(p.required) > 0 {
		var ascii bool
		if p.buffer, ascii = bytewise.Upper(p.buffer, text); !ascii {
			p.buffer = appendFolded(p.buffer[:0], text)
		}
		text = unsafe.String(unsafe.SliceData(p.buffer), len(p.buffer)) // not kept past this call
	}
	for _, set := range p.required {
		if !slices.ContainsFunc(set, func(part string) bool { return bytewise.Contains(text, part) }) {
			return false
		}
	}
	return true
}

func appendFolded(dst []byte, text string) []byte {
	for _, r := range text {
		dst = utf8.AppendRune(dst, foldRune(r))
	}
	return dst
}

// foldRune returns the least character that equals r but for case.
func foldRune(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return r - 'a' + 'A'
	}
	least := r
	if r >= utf8.RuneSelf {
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
	}
	return least
}

func foldsCase(re *syntax.Regexp) bool {
	return re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase != 0 || slices.ContainsFunc(re.Sub, foldsCase)
}

func (c choices) shortest() int {
	return len(slices.MinFunc(c, func(a, b string) int { return len(a) - len(b) }))
}

type analysis struct {
	fold  bool
	loose bool // folding has admitted more than the pattern does
}

// analyse returns all the strings that re matches, if they are few. Otherwise
// it returns the sets of which each match contains a member.
func (a *analysis) analyse(re *syntax.Regexp) (all choices, required []choices) {
	switch re.Op {
	case syntax.OpEmptyMatch:
		return choices{""}, nil
	case syntax.OpLiteral:
		return a.literal(re), nil
	case syntax.OpCharClass:
		return a.class(re), nil
	case syntax.OpCapture:
		return a.analyse(re.Sub[0])
	case syntax.OpConcat:
		return a.concatenation(re.Sub)
	case syntax.OpAlternate:
		return a.alternation(re.Sub)
	case syntax.OpQuest:
		return a.alternation([]*syntax.Regexp{re.Sub[0], {Op: syntax.OpEmptyMatch}})
	case syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpPlus || re.Min > 0 {
			all, required = a.analyse(re.Sub[0])
		}
		return nil, require(required, all)
	default:
		return nil, nil
	}
}

// require adds a set to a list of requirements, unless every text meets it.
func require(list []choices, set choices) []choices {
	if set == nil || set.shortest() == 0 {
		return list
	}
	return append(list, set)
}

func (a *analysis) literal(re *syntax.Regexp) choices {
	// These match a byte that is not UTF-8, or nothing, which a search would get wrong.
	if slices.ContainsFunc(re.Rune, func(r rune) bool { return r == utf8.RuneError || !utf8.ValidRune(r) }) {
		return nil
	}
	if !a.fold {
		return choices{string(re.Rune)}
	}
	a.loose = a.loose || re.Flags&syntax.FoldCase == 0
	return choices{string(appendFolded(nil, string(re.Rune)))}
}

func (a *analysis) class(re *syntax.Regexp) choices {
	const maxMembers = 4
	var all choices
	for i := 0; i < len(re.Rune); i += 2 {
		for r := re.Rune[i]; r <= re.Rune[i+1]; r++ {
			member := a.literal(&syntax.Regexp{Rune: []rune{r}})
			if member == nil || len(all) > maxMembers {
				return nil
			}
			if !slices.Contains(all, member[0]) {
				all = append(all, member[0])
			}
		}
	}
	return all
}

func (a *analysis) concatenation(parts []*syntax.Regexp) (all choices, required []choices) {
	run, whole := choices{""}, true
	for _, part := range parts {
		next, inner := a.analyse(part)
		if next != nil && len(run)*len(next) <= maxChoices {
			run = product(run, next)
			continue
		}
		required, whole = append(require(required, run), inner...), false
		if run = next; run == nil {
			run = choices{""}
		}
	}
	if whole {
		return run, nil
	}
	return nil, require(required, run)
}

func product(heads, tails choices) choices {
	var all choices
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, head+tail)
		}
	}
	return all
}

func (a *analysis) alternation(branches []*syntax.Regexp) (all choices, required []choices) {
	whole := true
	for _, branch := range branches {
		next, inner := a.analyse(branch)
		if next == nil && len(inner) > 0 {
			next, whole = slices.MaxFunc(inner, func(a, b choices) int { return a.shortest() - b.shortest() }), false
		}
		if all = append(all, next...); next == nil || len(all) > maxChoices {
			return nil, nil
		}
	}
	if whole {
		return all, nil
	}
	return nil, require(nil, all)
}
