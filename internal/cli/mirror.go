package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/base/base/internal/node/mirror"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

func init() { register(mirrorCommands) }

func mirrorCommands() []*command {
	return []*command{{
		name: "handoff mirror", summary: "show the plan and its tasks in HANDOFF.md",
		details: "Only the generated parts are rewritten; every other byte is kept. From then on\n" +
			"the file follows each change of the ledger (base plan, base task).\n" + proseHelp,
		example: "base handoff mirror\nbase handoff mirror --check\n" +
			"base handoff mirror --compaction --in-play 'vat.go: half edited' --decision 'Round per line' --next-boundary 'Run the tests'",
		flags: flags(
			stringFlag("file", "the `FILE` to keep (default: HANDOFF.md at the workspace's root)"),
			boolFlag("check", "write nothing, and exit 1 if the file is stale"),
			boolFlag("compaction", "write or replace the Compaction Handoff section too"),
			listFlag("in-play", "`TEXT` that names a file to reload first, and why; up to five"),
			listFlag("decision", "`TEXT` of a decision made in this session"),
			stringFlag("next-boundary", "`TEXT` that says what happens next"),
		),
		exclusive: []string{"check", "compaction"},
		run:       runMirror,
	}}
}

func runMirror(c *call) error {
	if c.global {
		return usagef("a mirror shows a workspace's ledger, so it does not take -g")
	}
	compaction, err := c.compaction()
	if err != nil {
		return err
	}
	set, err := c.tiers()
	if err != nil {
		return err
	}
	if c.Bool("check") {
		return checkMirror(c, set)
	}
	outcome, err := mirror.Write(c.ctx, set, c.String("file"), compaction, c.now())
	if err != nil {
		return err
	}
	if outcome.Status == mirror.Current {
		return c.printResult(outcome, "%s is up to date", outcome.Name)
	}
	return c.printResult(outcome, "%s %s", outcome.Name, outcome.Status)
}

// compaction returns nil without --compaction.
func (c *call) compaction() (*mirror.Compaction, error) {
	switch wanted := c.Bool("compaction"); {
	case !wanted && slices.ContainsFunc([]string{"in-play", "decision", "next-boundary"}, c.IsSet):
		return nil, usagef("--in-play, --decision and --next-boundary need --compaction")
	case !wanted:
		return nil, nil
	}
	var compaction mirror.Compaction
	var err error
	if compaction.InPlay, err = c.proseList("in-play"); err != nil {
		return nil, err
	}
	if compaction.Decisions, err = c.proseList("decision"); err != nil {
		return nil, err
	}
	compaction.NextBoundary, err = c.prose("next-boundary")
	return &compaction, err
}

func checkMirror(c *call, set *tiers.Set) error {
	outcome, err := mirror.Check(c.ctx, set, c.String("file"))
	if err != nil {
		return err
	}
	if outcome.Status == mirror.Current {
		return c.printResult(outcome, "%s is up to date", outcome.Name)
	}
	if c.json {
		if err := c.printJSON(outcome); err != nil {
			return err
		}
	}
	mend := []string{"base", "handoff", "mirror"}
	if c.IsSet("file") {
		mend = append(mend, "--file", c.String("file"))
	}
	return plain.WithHint(fmt.Errorf("%s is %s", outcome.Name, outcome.Status), "run "+plain.Command(mend...))
}

// followLedger refreshes the mirrors after a write that may have changed the
// workspace's ledger. That write stands, so a failure here is only a warning.
// The set is nil under --store.
func (c *call) followLedger(set *tiers.Set) {
	if set == nil || c.global {
		return
	}
	if err := mirror.Follow(context.WithoutCancel(c.ctx), set); err != nil {
		c.warn(err)
	}
}

// keepMirrors is for a write that replaces the whole graph. Call it before that
// write, and its result after, in place of followLedger.
func (c *call) keepMirrors(set *tiers.Set) (follow func()) {
	if set == nil || c.global {
		return func() {}
	}
	followers, _ := mirror.Followers(c.ctx, set) // a store that no longer opens is restored all the same
	return func() {
		if err := mirror.Enlist(context.WithoutCancel(c.ctx), set, followers, c.now()); err != nil {
			c.warn(err)
		}
		c.followLedger(set)
	}
}
