package cli

import (
	"fmt"
	"strings"

	"github.com/base/base/internal/node/packet"
	"github.com/base/base/internal/node/reminder"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/sessionstart"
	public "github.com/base/base/tiers"
)

func init() { register(briefCommands) }

func briefCommands() []*command {
	return []*command{{
		name: "brief", category: everyday, summary: "show what the next session would be told",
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
	options := sessionstart.Options{Now: c.now(), GlobalOnly: c.global, Full: c.Bool("full")}
	if c.IsSet("at") {
		at, err := reminder.In(c.String("at"), options.Now)
		if err != nil {
			at, err = reminder.At(c.String("at"), options.Now.Location())
		}
		if err != nil {
			return plain.WithHint(fmt.Errorf("cannot read --at %s as a time", plain.Quote(c.String("at"))),
				"use 2030-01-31T09:00:00Z, '2030-01-31 09:00', 2030-01-31, or 3d for three days from now")
		}
		options.Now = at
	}
	set, err := c.tiers()
	if err != nil {
		return err
	}
	brief := c.compose(set, options)
	pending, preview, _ := packet.Service{Tiers: set, Global: c.global, Now: options.Now}.Preview(c.ctx) // the brief tells of a tier's fault
	if err := c.ctx.Err(); err != nil {
		return err
	}
	c.opened.told = true // the brief holds the warnings
	if c.json {
		return c.printJSON(struct {
			*sessionstart.Brief
			Packet *packet.Fields `json:"packet,omitempty"`
		}{brief, pending})
	}
	brief.Text = strings.TrimSpace(brief.Text + "\n\n" + preview)
	if brief.Text != "" {
		c.printf("%s\n", brief.Text)
	} else if isTerminal(c.stdout) {
		c.sayNone("The next session would be told nothing.")
	}
	if c.Bool("explain") {
		c.explainBrief(brief)
	}
	return nil
}

func (c *call) explainBrief(brief *sessionstart.Brief) {
	var rows [][]string
	for _, v := range brief.Verdicts {
		rows = append(rows, []string{v.Signal, v.Outcome, v.Reason})
	}
	if brief.Text != "" {
		c.printf("\n")
	}
	c.printTable([]string{"signal", "outcome", "reason"}, rows)
}

func (c *call) compose(set *tiers.Set, o sessionstart.Options) *sessionstart.Brief {
	return sessionstart.Compose(c.ctx, (*public.Set)(set.Handle()), o)
}
