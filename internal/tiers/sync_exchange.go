package tiers

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/merge"
	"github.com/base/base/internal/tiers/outbox"
	"github.com/base/base/internal/tiers/remote"
)

// exchange is one sync. Each round fetches, merges in one transaction, and pushes;
// if another push got there first, it goes round again. Merging twice does no harm,
// so the next sync completes one that was killed at any point.
type exchange struct {
	*Tier
	SyncOptions
	Synced
	link     remote.Link
	repo     *remote.Repo
	replica  string // names this workspace and remote in the outbox
	settling item.Settling
	revision string // of the store afterwards, if it has nothing left to send
}

// round is what one fetch and merge have found.
type round struct {
	head     string
	whole    bool         // every item was compared, not just those that changed
	theirs   remote.Files // all of the remote's, or those changed since the last sync
	outgoing remote.Files
	forgets  bool   // the remote's history must go
	commits  uint64 // of the store, once the merge is made
}

var errCompareAll = errors.New("every item must be compared")

func (x *exchange) run(ctx context.Context, settings remote.Settings) (err error) {
	const maxRounds, maxStuck = 40, 3
	x.Synced = Synced{Sent: []Moved{}, Received: []Moved{}, Conflicts: []merge.Conflict{}, Redacted: []Moved{}, Withheld: []Moved{}, Skipped: []string{}}
	if err = x.prepare(ctx); err != nil {
		return err
	}
	if x.repo, err = x.link.Open(ctx, settings); err != nil {
		return err
	}
	if own := git.Find(x.root); own != nil && !x.global {
		x.repo.Config = own.ConfigFile()
	}
	x.repo.Unattended, x.settling = !x.MayAsk, x.Settling(ctx)
	x.settling.ToFork = true
	x.replica = fmt.Sprintf("%.12x", sha256.Sum256([]byte(x.link.Dir+"\n"+settings.URL+"\n"+settings.Ref)))
	if done, err := x.sendFirst(ctx); done {
		return err
	}
	var refused error
	for n, last, stuck := 1, "", 0; ; n++ {
		r := &round{}
		if r.head, err = x.repo.Fetch(ctx); err != nil {
			return err
		}
		if refused != nil && r.head == last {
			if stuck++; !remote.LostRace(refused) || stuck > maxStuck {
				return x.explainRefusal(refused)
			}
		} else if stuck = 0; n > maxRounds {
			return plain.WithHint(fmt.Errorf("other machines kept pushing first: %w", refused), "run `base sync` again")
		}
		if err = x.receive(ctx, r); errors.Is(err, errCompareAll) {
			r.whole = true
			err = x.receive(ctx, r)
		}
		if err != nil || x.DryRun {
			return err
		}
		commit, err := x.send(ctx, r)
		if !errors.Is(err, remote.ErrRefused) {
			if err != nil {
				return err
			}
			return x.record(ctx, r, commit)
		}
		refused, last = err, r.head
		time.Sleep(rand.N(time.Duration(min(n, 10)) * 20 * time.Millisecond))
	}
}

// sendFirst spares the usual sync its fetch: a push that finds the remote where
// the last sync left it shows that there was nothing to receive.
func (x *exchange) sendFirst(ctx context.Context) (done bool, err error) {
	out, err := x.outbox(ctx)
	if err != nil || x.DryRun || !x.trusts(out) || len(out.Unsent) == 0 {
		return false, nil //nolint:nilerr // a round with a fetch meets any fault again, and explains it
	}
	r, commit := &round{head: out.Commit}, ""
	if err = x.receive(ctx, r); err == nil && !r.whole && len(r.outgoing) > 0 {
		commit, err = x.send(ctx, r)
	}
	if err != nil || commit == "" {
		return false, nil //nolint:nilerr // the same
	}
	return true, x.record(ctx, r, commit)
}

func (x *exchange) outbox(ctx context.Context) (out outbox.State, err error) {
	err = x.View(ctx, func(tx *graph.Tx) error { out, err = outbox.Read(tx); return err })
	return out, err
}

// trusts reports whether the outbox can say what to compare.
func (x *exchange) trusts(out outbox.State) bool {
	return out.Replica == x.replica && !out.Unsure && out.Commit != "" && !x.Keep
}

func (x *exchange) explainRefusal(err error) error {
	if strings.HasPrefix(x.repo.Ref, "refs/heads/") {
		return plain.WithHint(err, "check that you may push to "+x.repo.Ref+"; nothing is lost, and the next sync sends it")
	}
	return plain.WithHint(err, "if you may push there, the host may allow only branches: run `"+x.SyncCommand()+" --to REMOTE --ref base-sync` on each machine")
}

// SyncCommand returns the command line that syncs the tier.
func (t *Tier) SyncCommand() string {
	if t.global {
		return "base sync -g"
	}
	return "base sync"
}
