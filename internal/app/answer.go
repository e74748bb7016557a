package app

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
)

// Answer is a [Said] of any type.
type Answer interface {
	Data() any
	Lines() []string
}

// Said is an answer twice over: a value for programs, and lines for people.
type Said[T any] struct {
	Value T
	lines []string
}

// Data returns the value, to be written as JSON.
func (s Said[T]) Data() any { return s.Value }

// Lines returns the words. Scripts read the first line of a change, so its wording is fixed.
func (s Said[T]) Lines() []string { return s.lines }

// said starts an answer with its first line.
func said[T any](value T, format string, args ...any) Said[T] {
	s := Said[T]{Value: value}
	s.say(format, args...)
	return s
}

// say adds one line, whatever users' text the arguments hold.
func (s *Said[T]) say(format string, args ...any) {
	s.lines = append(s.lines, plain.OneLine(fmt.Sprintf(format, args...)))
}

// sayAt reports a change by slug: what was done, and in which tier.
func (s *Said[T]) sayAt(p node.Place, format string, args ...any) {
	s.say("%s (%s tier)", fmt.Sprintf(format, args...), p.Tier.Name())
	if p.AlsoGlobal {
		s.say("The global tier has this slug too, and was left alone: add -g to change that one.")
	}
}

// sayEach adds a labelled line for each of the first few items, and counts the rest.
func (s *Said[T]) sayEach(label string, items []string) {
	const shown = 10
	for _, item := range items[:min(len(items), shown)] {
		s.say("%s: %s", label, item)
	}
	if rest := len(items) - shown; rest > 0 {
		s.say("%s: %d more (--json lists them all)", label, rest)
	}
}

// JSON encodes an answer. An object gains the warnings, if there are any.
func JSON(value any, warnings []error) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil || len(warnings) == 0 || !bytes.HasPrefix(out.Bytes(), []byte(`{"`)) {
		return bytes.TrimSpace(out.Bytes()), err
	}
	texts := make([]string, len(warnings))
	for i, warning := range warnings {
		texts[i] = plain.Line(Explain(warning))
	}
	out.Truncate(out.Len() - len("}\n"))
	out.WriteString(`,"warnings":`)
	err := encoder.Encode(texts)
	return append(bytes.TrimSpace(out.Bytes()), '}'), err
}
