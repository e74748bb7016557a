package files

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Until waits for work, which may be stuck in a system call, only until ctx ends.
// A panic there becomes an error. After an error, do not touch what work writes to.
func Until(ctx context.Context, work func() error) error {
	done := make(chan error, 1)
	go func() {
		debug.SetPanicOnFault(true) // a mapped file may be cut short under us
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("internal error: %v", cause)
			}
		}()
		done <- work()
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
