// Package sessionstart composes what a new agent session is told.
//
// Call [Compose], hand the text to the session, and then call [Brief.Delivered].
//
// Open handoffs, forks and due reminders are told every time, and are limited
// only by what the host lets through. So are stopped work, questions and the
// project's rulings. The other signals, such as notes and tasks, share a budget,
// and most are skipped while they are unchanged.
package sessionstart

import (
	"context"
	"errors"
	"time"

	"github.com/base/base/internal/node/handoff"
	internal "github.com/base/base/internal/tiers"
	"github.com/base/base/tiers"
)

// Options describes the session. The zero value is a new one, starting now.
type Options struct {
	// Now decides what is due, and how old things are.
	Now time.Time
	// SessionID is the host's name for the session, by which it is told its name,
	// and for signal.dedup = "session".
	SessionID string
	// Source is why the host started it. After "clear" or "compact" the model
	// has lost its context, so nothing is skipped as unchanged.
	Source string
	// Lane is the session's, if that is not its git worktree's. It decides which handoff is its own.
	Lane string
	// GlobalOnly leaves out the workspace tier.
	GlobalOnly bool
	// WorkspaceOnly leaves out the global tier, if there is a workspace.
	WorkspaceOnly bool
	// Full ignores the host's limit, the budget and what was delivered.
	Full bool
}

// Brief is the text for one session, and how it came about.
type Brief struct {
	Text     string    `json:"text"`    // "" when there is nothing to say
	Verdicts []Verdict `json:"signals"` // in order of priority, the open loops first

	cache      *cache
	deliveries *deliveries
}

// Verdict says what became of one signal.
type Verdict struct {
	Signal  string `json:"signal"`
	Outcome string `json:"outcome"` // shown, trimmed, skipped, empty or failed
	Reason  string `json:"reason"`  // for people; its wording may change
}

const (
	shown   = "shown"
	trimmed = "trimmed"
	skipped = "skipped"
	empty   = "empty"
	failed  = "failed"

	fullBudget = 1 << 20 // characters of ordinary signals under Options.Full
	maxFaults  = 5
	faultChars = 400
)

// composer is one run of Compose.
type composer struct {
	Options
	config  internal.SignalConfig
	set     *internal.Set
	here    handoff.Here
	own     *loop // the session's handoff, if it has one
	brief   *Brief
	page    page
	reading []*internal.Tier
	sources []*source // those that could be read
}

// Compose works out a session's text. It does not fail and does not wait long:
// a tier or a signal that cannot be read is reported in the text. It writes
// nothing, except that a tier's first use adopts the original's graph.nq.
func Compose(ctx context.Context, set *tiers.Set, o Options) *Brief {
	return compose(ctx, (*internal.Handle)(set).Set(), o)
}

// Prepare does, after a write, the reading that the next session would wait for.
// It does nothing where no session has started, and runs no signal of the user's.
func Prepare(ctx context.Context, set *tiers.Set, o Options) {
	c := newComposer((*internal.Handle)(set).Set(), o)
	if len(c.brief.cache.before) == 0 {
		return
	}
	c.config.Custom = nil
	c.readLoops(ctx, c.reading)
	c.locks(ctx)
	c.addSignals(ctx)
	_ = c.brief.cache.save() // without it, the next session reads for itself
}

func newComposer(set *internal.Set, o Options) *composer {
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	c := &composer{Options: o, config: set.Config.Signal, set: set, here: handoff.Locate(set, "", o.Lane)}
	if o.Full {
		c.config.HostLimit, c.config.MaxChars, c.config.Dedup = 0, fullBudget, internal.DedupOff
	}
	if c.reading = set.Reading(o.GlobalOnly); o.WorkspaceOnly {
		c.reading = c.reading[:1]
	}
	folder := cacheFolderOf(c.reading[0])
	c.brief = &Brief{cache: openCache(folder), deliveries: openDeliveries(folder, c.config.Dedup, o)}
	return c
}

func compose(ctx context.Context, set *internal.Set, o Options) *Brief {
	c := newComposer(set, o)
	c.readLoops(ctx, c.reading)
	for _, warning := range set.Warnings() {
		c.fault(warning)
	}
	c.addCompany(ctx)
	c.addSignals(ctx)
	c.page.fit(c.config.HostLimit, c.config.MaxChars)
	c.judgeSignals()
	c.brief.Verdicts = append(c.page.verdicts(), c.brief.Verdicts...)
	c.brief.Text = c.page.text(c.config.HostLimit)
	return c.brief
}

// Delivered records that the session got the text, so that the next one can
// skip what is unchanged, and start sooner. If it fails, that is all that is lost.
func (b *Brief) Delivered() error {
	return errors.Join(b.deliveries.save(), b.cache.save())
}

func (c *composer) fault(text string) {
	switch faults := &c.page.faults; {
	case len(*faults) < maxFaults:
		*faults = append(*faults, "Warning: "+excerpt(text, faultChars)+"\n")
	case len(*faults) == maxFaults:
		*faults = append(*faults, "There are more warnings: run `base doctor`.\n")
	}
}

func (c *composer) verdict(s *signal, outcome, reason string) {
	c.brief.Verdicts = append(c.brief.Verdicts, Verdict{s.name, outcome, reason})
}
