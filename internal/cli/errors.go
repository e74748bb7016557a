package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/text/plain"
)

const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

func usagef(format string, args ...any) error {
	return app.Usagef(format, args...)
}

// conflict refuses two things on one line that cannot both be honoured.
func conflict(one, other string) error {
	return usagef("%s and %s ask for different things: give one of them", one, other)
}

// exitWith ends a command that has already said all it has to say.
type exitWith int

func (code exitWith) Error() string { return fmt.Sprintf("exit status %d", int(code)) }

// report prints err and returns its exit code.
func (c *call) report(err error) int {
	if err == nil {
		return exitDone
	}
	if chosen, ok := errors.AsType[exitWith](err); ok {
		return int(chosen)
	}
	code := exitFailed
	if _, ok := errors.AsType[app.UsageError](err); ok {
		code = exitUsage
		if app.Hint(err) == "" {
			err = plain.WithHint(err, "see "+c.command.typed()+" --help")
		}
	} else if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	c.complain("base: ", err)
	if c.command.isHook {
		return exitDone
	}
	return code
}

// warn prints err, with its hint, as a warning.
func (c *call) warn(err error) {
	c.complain("base: warning: ", err)
}

func (c *call) warnf(format string, args ...any) {
	c.warn(fmt.Errorf(format, args...))
}

func (c *call) complain(prefix string, err error) {
	var text strings.Builder
	for _, cause := range causes(err) {
		text.WriteString(prefix + plain.OneLine(cause.Error()) + "\n")
	}
	if hint := app.Hint(err); hint != "" {
		text.WriteString("hint: " + plain.OneLine(hint) + "\n")
	}
	_ = c.out.Flush()                          // keeps the two streams in order; run reports a failure
	_, _ = fmt.Fprint(c.stderr, text.String()) // there is nowhere left to complain to
}

// causes takes apart what [errors.Join] put together, so that each has a line.
func causes(err error) []error {
	var joined interface{ Unwrap() []error }
	if !errors.As(err, &joined) || errors.Join(joined.Unwrap()...).Error() != err.Error() {
		return []error{err}
	}
	var all []error
	for _, part := range joined.Unwrap() {
		all = append(all, causes(part)...)
	}
	return all
}
