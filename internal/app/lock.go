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

// holder is the calling session, under the agent's name or else its own.
func (a *App) holder(r *Claim, verb string) (h worklock.Holder, err error) {
	if err := a.storable(&r.Name, &r.Agent); err != nil {
		return h, err
	}
	if me := a.calling(); me != nil {
		h = worklock.Holder{Session: me.ID, SessionName: me.Name, Registry: either(me.StartedAt.IsZero(), "", a.meetingPlace().Dir())}
	}
	if r.Name, h.Agent = plain.Name(r.Name), cmp.Or(strings.TrimSpace(r.Agent), a.Agent, h.SessionName); h.Agent == "" {
		return h, Usagef("lock %s needs --agent NAME", verb)
	}
	return h, nil
}

// ClaimLock takes a lock that no other session then can, or takes over a dead one's.
func (a *App) ClaimLock(ctx context.Context, r Claim) (s Said[worklock.Lock], err error) {
	h, err := a.holder(&r, "claim")
	if err != nil {
		return s, err
	}
	lock, err := worklock.Service(a.scope()).Claim(ctx, r.Name, h)
	if s = said(lock, "Lock '%s' claimed by '%s'", lock.Name, lock.Agent); lock.TakenFrom != "" {
		s.say("It was taken over from %s, whose session is dead.", lock.TakenFrom)
	}
	return s, err
}

// Release asks for a lock to be given back.
type Release struct {
	Claim
	Abandon string `json:"abandon,omitempty" jsonschema:"category:reason, if there was no handoff"`
}

// ReleaseLock gives a lock back.
func (a *App) ReleaseLock(ctx context.Context, r Release) (s Said[worklock.Lock], err error) {
	h, err := a.holder(&r.Claim, "release")
	if err = cmp.Or(err, a.storable(&r.Abandon)); err != nil {
		return s, err
	}
	category, reason, _ := strings.Cut(r.Abandon, ":")
	if category, reason = plain.Trimmed(category), plain.Trimmed(reason); r.Abandon != "" && (category == "" || reason == "") {
		return s, plain.WithHint(fmt.Errorf("--abandon takes category:reason, not '%s'", r.Abandon), `for example --abandon "blocked:waiting for review"`)
	}
	lock, err := worklock.Service(a.scope()).Release(ctx, r.Name, h, category, reason)
	return said(lock, "Lock '%s' %s by '%s' (%s)", lock.Name, lock.Status, lock.Agent, lock.Outcome()), err
}

// ListLocks returns the locks that are held.
func (a *App) ListLocks(ctx context.Context, r Listing) ([]worklock.Lock, error) {
	return worklock.Service(a.scope()).List(ctx, r.All)
}
