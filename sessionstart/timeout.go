package sessionstart

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/base/base/internal/tiers"
)

const (
	tierTimeout = 2 * time.Second

	// A first adoption gets a second more for each adoptionRate bytes, which
	// is several times what it needs, but ends before a host would end the hook.
	adoptionRate    = 5 << 20
	adoptionTimeout = 20 * time.Second
)

// timeoutFor returns how long a session waits for a tier.
func timeoutFor(tier *tiers.Tier) time.Duration {
	return min(tierTimeout+time.Duration(tier.BytesToAdopt()/adoptionRate)*time.Second, adoptionTimeout)
}

// timeoutError says that work was given up.
type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("it was still busy after %s", time.Duration(e).Round(time.Millisecond))
}

// within runs work on a goroutine of its own and gives it up after limit, even
// if it is stuck in a system call. A panic there becomes an error.
func within[T any](ctx context.Context, limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, timeoutError(limit))
	defer cancel()
	done := make(chan result, 1)
	go func() {
		debug.SetPanicOnFault(true) // a mapped file may be cut short under us
		var r result
		defer func() {
			if cause := recover(); cause != nil {
				r.err = fmt.Errorf("internal error: %v", cause)
			}
			done <- r
		}()
		r.value, r.err = work(ctx)
	}()
	select {
	case r := <-done:
		if r.err == nil || ctx.Err() == nil {
			return r.value, r.err
		}
	case <-ctx.Done():
	}
	var none T
	return none, context.Cause(ctx)
}
