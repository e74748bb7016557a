// Package xregexp runs the regular expressions of XPath, which REGEX and REPLACE
// use. Start with [Compile]. A pattern is rewritten for Go's regexp, which is
// asked only when a substring search and an automaton have not given the answer.
//
// Matching takes time linear in the text, so back-references are not supported.
// Beyond XPath, \b, \B, (?i) and escaped punctuation mean what they do in Go.
package xregexp

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// maxPatternSize bounds the bytes of a pattern once its classes are spelled out.
const maxPatternSize = 1 << 20

// ErrUnsupported is the cause of an error for a pattern that may well be valid.
var ErrUnsupported = errors.New("not supported in a regular expression")

var errInvalid = errors.New("invalid regular expression")

func unsupported(what string) error { return fmt.Errorf("%s is %w", what, ErrUnsupported) }

// Regexp is a compiled pattern. It is for one goroutine.
type Regexp struct {
	// Alive, if set, is asked during long work. Once it reports false, Match and
	// Replace return soon, with results that mean nothing.
	Alive func() bool

	size         int // instructions in the program
	re           *regexp.Regexp
	filter       prefilter
	automaton    *dfa          // nil once it has overflowed
	class        *classPattern // nil for most patterns
	quoted       bool
	matchesEmpty bool
	template     template // of the last replacement
}

type flags struct{ dotAll, multiline, fold, extended, quoted bool }

func parseFlags(text string) (flags, error) {
	if strings.Trim(text, "smixq") != "" {
		return flags{}, fmt.Errorf("%w: the flags are s, m, i, x and q", errInvalid)
	}
	has := func(flag string) bool { return strings.Contains(text, flag) }
	return flags{has("s"), has("m"), has("i"), has("x"), has("q")}, nil
}

// Compile parses a pattern with any of the flags s, m, i, x and q.
func Compile(pattern, flagText string) (*Regexp, error) {
	f, err := parseFlags(flagText)
	if err != nil {
		return nil, err
	}
	source, err := translate(pattern, f)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, explain(err)
	}
	re, err := regexp.Compile(source)
	if err != nil {
		return nil, explain(err)
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, explain(err)
	}
	return &Regexp{
		re: re, filter: newPrefilter(tree), automaton: newDFA(program), class: asClassPattern(tree),
		size: len(program.Inst), quoted: f.quoted, matchesEmpty: re.MatchString(""),
	}, nil
}

// explain tells the limits of Go's regexp from faults in the pattern.
func explain(err error) error {
	if fault := (*syntax.Error)(nil); errors.As(err, &fault) {
		var least, most int
		count, _ := fmt.Sscanf(fault.Expr, "{%d,%d}", &least, &most) // the count tells how far it got
		switch {
		case fault.Code == syntax.ErrInvalidRepeatSize && (count < 2 || least <= most):
			return unsupported("more than 1000 repeats")
		case fault.Code == syntax.ErrLarge || fault.Code == syntax.ErrNestingDepth:
			return errTooLarge()
		}
	}
	return fmt.Errorf("%w: %w", errInvalid, err)
}

func errTooLarge() error { return unsupported("a pattern this large or deeply nested") }

// Match reports whether any part of text matches.
func (r *Regexp) Match(text string) bool {
	if admitted := r.filter.admits(text); !admitted || r.filter.exact {
		return admitted
	}
	if r.automaton != nil {
		if found, ok := r.automaton.match(text); ok {
			return found
		}
		r.automaton = nil
	}
	if r.mayTakeLong(text) {
		return r.re.MatchReader(stoppingReader{strings.NewReader(text), r.Alive})
	}
	return r.re.MatchString(text)
}
