package plain

import "errors"

// WithHint attaches the next step to an error, usually a command to run. It
// returns err itself when err is nil or the hint is empty.
func WithHint(err error, hint string) error {
	if err == nil || hint == "" {
		return err
	}
	return hinted{err, hint}
}

// HintOf returns the next step that err carries, or "". Any error in the chain
// with a Hint method counts, the outermost first.
func HintOf(err error) string {
	var carrier interface{ Hint() string }
	if errors.As(err, &carrier) {
		return carrier.Hint()
	}
	return ""
}

type hinted struct {
	error
	hint string
}

func (h hinted) Hint() string  { return h.hint }
func (h hinted) Unwrap() error { return h.error }
