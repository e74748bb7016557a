package sessionstart

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/base/base/internal/files"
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

// within is [files.Until] for work with a result and a time limit.
func within[T any](ctx context.Context, limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, timeoutError(limit))
	defer cancel()
	var value, none T
	if err := files.Until(ctx, func() (err error) { value, err = work(ctx); return err }); err != nil {
		return none, cmp.Or(context.Cause(ctx), err)
	}
	return value, nil
}
