package cli

import (
	"context"
	"errors"
	"io"
	"syscall"

	"github.com/base/base/internal/files"
)

// stream runs write on stdout, for output of any length. A reader that stalls
// is waited for only until ctx ends, and one that leaves, as head does, has all
// that it wants.
func (c *call) stream(ctx context.Context, write func(io.Writer) error) error {
	if err := write(contextWriter{ctx, c.stdout}); !errors.Is(err, syscall.EPIPE) {
		return err
	}
	return nil
}

// contextWriter gives up on a write when its context ends. Each write costs a
// goroutine, so put a buffer in front.
type contextWriter struct {
	ctx context.Context
	out io.Writer
}

func (w contextWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	err := files.Until(w.ctx, func() error {
		_, err := w.out.Write(p)
		return err
	})
	if err != nil {
		return 0, err
	}
	return len(p), nil
}
