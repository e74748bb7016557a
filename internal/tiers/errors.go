package tiers

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
)

// tierError is a store's error with the tier it came from and the next step.
type tierError struct {
	tier  string
	cause error
	hint  string
}

func (e *tierError) Error() string { return e.tier + " tier: " + e.cause.Error() }
func (e *tierError) Unwrap() error { return e.cause }
func (e *tierError) Hint() string  { return e.hint }

// explainWrite is explain for a failure to write one of the tier's other files.
func (t *Tier) explainWrite(err error) error {
	switch {
	case files.IsReadOnly(err):
		err = fmt.Errorf("%w: %w", graph.ErrReadOnly, err)
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		err = fmt.Errorf("%w: %w", graph.ErrDiskFull, err)
	}
	return t.explain(err)
}

// explain adds the next step to the store's own errors, and passes others on.
func (t *Tier) explain(err error) error {
	if _, explained := errors.AsType[*tierError](err); explained || err == nil {
		return err
	}
	var hint string
	switch {
	case errors.Is(err, graph.ErrReadOnly):
		folder := t.Dir()
		if t.global {
			folder = t.root
		}
		hint = fmt.Sprintf("make it writable; in Codex's sandbox, add %q to writable_roots, or use the tools of `base mcp`, which runs outside it", folder)
	case errors.Is(err, graph.ErrDiskFull):
		hint = "nothing was changed; free some space and run the command again"
	case errors.Is(err, graph.ErrBusy):
		hint = "nothing was changed; run the command again when that process has finished"
	case errors.Is(err, graph.ErrDamaged):
		hint = "run `base doctor`"
	case errors.Is(err, graph.ErrNewerFormat):
		hint = "install a newer base; the store was not touched"
	case errors.Is(err, fs.ErrPermission) && strings.Contains(err.Error(), t.StoreDir()):
		hint = `if another user, such as root, made it: sudo chown -R "$USER" ` + plain.Quote(t.Dir())
	default:
		return err
	}
	return &tierError{t.Name(), err, hint}
}
