package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node/mirror"
	"github.com/base/base/internal/text/plain"
)

func planCommands() []*command {
	return []*command{{name: "plan", summary: "say what the tasks work towards, and what follows"}, {
		name: "plan set", args: "[PATH]", summary: "set some of the plan's fields", prose: true,
		details: "A field that is not given stays as it is, and an empty value clears it.",
		example: "base plan set --path docs/vat.md --summary 'Charge VAT by country' --phase P1\n" +
			"base plan set --successor P2 --preconditions 'Rates are signed off' --deferred-scope Refunds",
		flags: flags(
			stringFlag("path", "the `PATH` of the plan's document"),
			stringFlag("summary", "the plan in one line of `TEXT`"),
			stringFlag("phase", "the `ID` of the current phase"),
			stringFlag("successor", "the `ID` of the phase that may follow, or none"),
			&cli.StringSliceFlag{Name: "preconditions", Aliases: []string{"precondition"}, KeepSpace: true, Usage: "`TEXT` that must hold before the successor starts"},
			&cli.StringFlag{Name: "deferred-scope", Aliases: []string{"deferred"}, Usage: "`TEXT` that says what is left for later"},
		),
		run: setPlan,
	}, {
		name: "plan show", summary: "show the plan and the ledger's revision", example: "base plan show --json",
		run: func(c *call) error { return c.tell(c.app.ShowPlan(c.ctx, app.None{})) },
	}}
}

func setPlan(c *call) error {
	given := func(flag string) *string {
		if !c.IsSet(flag) {
			return nil
		}
		return new(c.String(flag))
	}
	edit := app.PlanEdit{Path: given("path"), Summary: given("summary"), Phase: given("phase"), Successor: given("successor"), DeferredScope: given("deferred-scope")}
	if c.IsSet("preconditions") {
		edit.Preconditions = new(strings.Join(c.StringSlice("preconditions"), "; "))
	}
	if len(c.args) > 0 && edit.Path != nil {
		return usagef("give the plan's path once, as PATH or with --path")
	} else if len(c.args) > 0 {
		edit.Path = &c.args[0]
	}
	return c.tell(c.app.SetPlan(c.ctx, edit))
}

func mirrorCommand() *command {
	return &command{
		name: "handoff mirror", summary: "show the plan and its tasks in HANDOFF.md", prose: true,
		details: "Only the generated parts are rewritten; every other byte is kept. From then on\n" +
			"the file follows each change of the ledger (base plan, base task).",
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
	}
}

func runMirror(c *call) error {
	r := app.Mirroring{
		File: c.String("file"), Check: c.Bool("check"), Compaction: c.Bool("compaction"),
		InPlay: c.StringSlice("in-play"), Decisions: c.StringSlice("decision"), NextBoundary: c.String("next-boundary"),
	}
	outcome, err := c.app.Mirror(c.ctx, r)
	if err != nil || !r.Check || outcome.Value.Status == mirror.Current {
		return c.tell(outcome, err)
	}
	remedy := "run base handoff mirror"
	if r.File != "" {
		remedy += " --file " + plain.Quote(r.File)
	}
	return cmp.Or(c.print(outcome.Value, func() {}), plain.WithHint(errors.New(outcome.Lines()[0]), remedy))
}
