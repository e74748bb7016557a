package expr

import (
	"errors"
	"fmt"

	"github.com/base/base/internal/lex"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/xsd"
)

const (
	// maxTextSize bounds a computed string, so that it can be exported and read back.
	maxTextSize = lex.MaxTermBytes
	// maxTextBuilt bounds all the strings built for one expression and one
	// solution, since nested calls can hold them at the same time.
	maxTextBuilt = 4 * maxTextSize
)

// ErrTooLarge is the cause of a failure for a computed value past its limit.
var ErrTooLarge = errors.New("a computed value is too large")

// fits reports whether a string of a size may be made, and fails the run if not.
func (s *Scope) fits(size int) bool {
	if size > maxTextSize {
		s.Fail(fmt.Errorf("%w: a string may have up to %d MiB", ErrTooLarge, maxTextSize>>20))
	}
	return size <= maxTextSize
}

// bounded returns n, or fails the run if n is past the limit.
func (s *Scope) bounded(n xsd.Number) Value {
	if n.TooLarge() {
		s.Fail(fmt.Errorf("%w: an integer or a decimal may have up to %d digits; cast to xsd:double for more range", ErrTooLarge, xsd.MaxDigits))
		return Value{}
	}
	return fromNumber(n)
}

// metered holds a call to maxTextBuilt, if its function builds strings.
func (c *compiler) metered(function algebra.Function, call Func) Func {
	switch function {
	case algebra.FuncConcat, algebra.FuncReplace, algebra.FuncUCase, algebra.FuncLCase, algebra.FuncEncodeForURI, algebra.FuncIRI, algebra.FuncTriple:
	default:
		return call
	}
	c.buildsText = true
	s := c.Scope
	return func(row Row) Value {
		if s.textBuilt <= maxTextBuilt {
			v := call(row)
			if s.textBuilt += len(v.text()); s.textBuilt <= maxTextBuilt {
				return v
			}
		}
		s.Fail(fmt.Errorf("%w: an expression may build up to %d MiB of strings for one solution", ErrTooLarge, maxTextBuilt>>20))
		return Value{}
	}
}
