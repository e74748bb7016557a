package expr

import (
	"errors"

	"github.com/base/base/query/internal/xregexp"
)

// maxCachedPatterns bounds what one call keeps when its pattern is a variable.
const maxCachedPatterns = 64

type patternKey struct{ pattern, flags string }

// patternCache compiles the patterns of one REGEX or REPLACE call.
type patternCache struct {
	scope          *Scope
	pattern, flags Func
	compiled       map[patternKey]*xregexp.Regexp // nil for an invalid pattern
	lastKey        patternKey
	last           *xregexp.Regexp
}

// newPatternCache takes the pattern, and the flags if the call has them.
func newPatternCache(s *Scope, pattern Func, flags []Func) *patternCache {
	p := &patternCache{scope: s, pattern: pattern, flags: always(fromString("")), compiled: map[patternKey]*xregexp.Regexp{}}
	if len(flags) > 0 {
		p.flags = flags[0]
	}
	return p
}

// get returns the row's regular expression, or nil for an error.
func (p *patternCache) get(row Row) *xregexp.Regexp {
	pattern, flags := p.pattern(row), p.flags(row)
	if pattern.class != classString || flags.class != classString {
		return nil
	}
	if key := (patternKey{pattern.text(), flags.text()}); p.last == nil || key != p.lastKey {
		p.lastKey, p.last = key, p.lookUp(key)
	}
	return p.last
}

func (p *patternCache) lookUp(key patternKey) *xregexp.Regexp {
	re, ok := p.compiled[key]
	if ok {
		return re
	}
	// An invalid pattern is an expression error. A valid one that cannot be run
	// ends the query, since treating it alike would give wrong answers.
	re, err := xregexp.Compile(key.pattern, key.flags)
	if errors.Is(err, xregexp.ErrUnsupported) {
		p.scope.Fail(err)
	} else if err == nil {
		re.Alive = p.scope.Alive
	}
	if len(p.compiled) == maxCachedPatterns {
		clear(p.compiled)
	}
	p.compiled[key] = re
	return re
}

func (s *Scope) regex(args []Func) Func {
	patterns := newPatternCache(s, args[1], args[2:])
	return func(row Row) Value {
		text, re := args[0](row), patterns.get(row)
		if !text.isText() || re == nil {
			return Value{}
		}
		return fromBool(re.Match(text.text()))
	}
}

func (s *Scope) replace(args []Func) Func {
	patterns := newPatternCache(s, args[1], args[3:])
	return func(row Row) Value {
		text, re, replacement := args[0](row), patterns.get(row), args[2](row)
		if !text.isText() || re == nil || replacement.class != classString {
			return Value{}
		}
		result, ok := re.Replace(text.text(), replacement.text(), s.fits)
		if !ok {
			return Value{}
		}
		return text.withText(result)
	}
}
