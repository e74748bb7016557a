package worklock

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

const (
	turnWait = 30 * time.Second
	turnPoll = 2 * time.Millisecond
)

// takeTurn makes the claims from one workspace take turns, whichever tier each
// writes, so that two in different tiers cannot both win. It locks the
// workspace's folder, which creates nothing. With no workspace, or where a folder
// cannot be locked, only the tier's own lock orders them.
func takeTurn(ctx context.Context, workspace *tiers.Tier) (release func(), err error) {
	if workspace == nil {
		return func() {}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, turnWait)
	defer cancel()
	lock := flock.New(workspace.Dir(), flock.SetFlag(os.O_RDONLY))
	if locked, _ := lock.TryLockContext(ctx, turnPoll); !locked && ctx.Err() != nil {
		return nil, plain.WithHint(fmt.Errorf("waiting for another claim in %s: %w", workspace.Root(), ctx.Err()), "nothing was changed; run the command again")
	}
	return func() { _ = lock.Close() }, nil
}
