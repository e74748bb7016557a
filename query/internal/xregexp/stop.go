package xregexp

import (
	"io"
	"strings"
	"time"
)

const (
	// briefWork is the text's length times the pattern's size up to which Go's
	// regexp ends too soon to be worth stopping.
	briefWork    = 1 << 20
	pollInterval = 10 * time.Millisecond
)

func (r *Regexp) mayTakeLong(text string) bool { return r.Alive != nil && len(text) > briefWork/r.size }

// stoppingReader ends a text early once alive reports false.
type stoppingReader struct {
	text  *strings.Reader
	alive func() bool
}

func (s stoppingReader) ReadRune() (rune, int, error) {
	if !s.alive() {
		return 0, 0, io.EOF
	}
	return s.text.ReadRune()
}

// await returns the result of a replacement in text, or "" once r.Alive reports
// false. Go's regexp cannot be stopped in one, so it is then left to finish unseen.
func (r *Regexp) await(text string, replace func() string) string {
	if !r.mayTakeLong(text) {
		return replace()
	}
	done := make(chan string, 1)
	if r.Alive() {
		go func() { done <- replace() }()
	}
	for r.Alive() {
		select {
		case result := <-done:
			return result
		case <-time.After(pollInterval):
		}
	}
	return ""
}
