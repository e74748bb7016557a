package app

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/base/base/internal/node/worklock"
	"github.com/base/base/internal/text/plain"
)

// Claim names a lock and the agent that asks for it.
type Claim struct {
	Name  string `json:"name"`
	Agent string `json:"agent,omitempty"`
}

// ClaimLock takes a lock that no other agent then can.
func (a *App) ClaimLock(ctx context.Context, r Claim) (s Said[worklock.Lock], err error) {
	if r.Agent = cmp.Or(r.Agent, a.Agent); r.Agent == "" {
		return s, Usagef("lock claim needs --agent NAME")
	}
	if err := a.storable(&r.Name, &r.Agent); err != nil {
		return s, err
	}
	lock, err := worklock.Service(a.scope()).Claim(ctx, plain.Name(r.Name), r.Agent)
	return said(lock, "Lock '%s' claimed by '%s'", lock.Name, lock.Agent), err
}

// Release asks for a lock to be given back.
type Release struct {
	Claim
	Abandon string `json:"abandon,omitempty" jsonschema:"category:reason, if there was no handoff"`
}

// ReleaseLock gives a lock back.
func (a *App) ReleaseLock(ctx context.Context, r Release) (s Said[worklock.Lock], err error) {
	if r.Agent = cmp.Or(r.Agent, a.Agent); r.Agent == "" {
		return s, Usagef("lock release needs --agent NAME")
	}
	if err := a.storable(&r.Name, &r.Agent, &r.Abandon); err != nil {
		return s, err
	}
	category, reason, _ := strings.Cut(r.Abandon, ":")
	if category, reason = plain.Trimmed(category), plain.Trimmed(reason); r.Abandon != "" && (category == "" || reason == "") {
		return s, plain.WithHint(fmt.Errorf("--abandon takes category:reason, not '%s'", r.Abandon), `for example --abandon "blocked:waiting for review"`)
	}
	lock, err := worklock.Service(a.scope()).Release(ctx, plain.Name(r.Name), r.Agent, category, reason)
	return said(lock, "Lock '%s' %s by '%s' (%s)", lock.Name, lock.Status, lock.Agent, lock.Outcome()), err
}

// ListLocks returns the locks that are held.
func (a *App) ListLocks(ctx context.Context, r Listing) ([]worklock.Lock, error) {
	return worklock.Service(a.scope()).List(ctx, r.All)
}
