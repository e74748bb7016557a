package cli

import (
	"github.com/base/base/internal/app"
)

func briefCommands() []*command {
	return []*command{{
		name: "brief", summary: "show what the next session would be told",
		details: "It changes nothing: a signal seen here is still delivered to the next session.",
		example: "base brief\nbase brief --at 2030-01-31\nbase brief --explain",
		flags: flags(
			stringFlag("at", "as if it were `TIME`: RFC 3339, a date, or 3d from now"),
			boolFlag("explain", "say why each signal is shown, trimmed or skipped"),
			boolFlag("full", "show everything, with no limit, budget or dedup"),
		),
		run: showBrief,
	}}
}

func showBrief(c *call) error {
	brief, err := c.app.Brief(c.ctx, app.BriefRequest{Full: c.Bool("full"), At: c.String("at")})
	if err != nil {
		return err
	}
	return c.print(brief, func() {
		if brief.Whole != "" {
			c.printf("%s\n", brief.Whole)
		} else if isTerminal(c.stdout) {
			c.sayNone("The next session would be told nothing.")
		}
		if c.Bool("explain") {
			c.explainBrief(brief)
		}
	})
}

func (c *call) explainBrief(brief app.Brief) {
	var rows [][]string
	for _, v := range brief.Verdicts {
		rows = append(rows, []string{v.Signal, v.Outcome, v.Reason})
	}
	if brief.Whole != "" {
		c.printf("\n")
	}
	c.printTable([]string{"signal", "outcome", "reason"}, rows)
}
