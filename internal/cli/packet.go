package cli

import (
	"github.com/base/base/internal/app"
)

func packetCommands() []*command {
	cwd := stringFlag("cwd", "act on the checkout that holds `DIR`")
	return []*command{
		{name: "packet", summary: "restart a confused session in the same checkout"},
		{
			name: "packet write", mainFlag: "summary", prose: true, summary: "leave a packet for the next session here",
			details: "The root, branch, head and changed files are recorded too; git is only read.\n" +
				"A packet holds 8 KB and expires in 14 days.",
			example: "base packet write --summary 'Rounding is half done' --next 'Fix the 19% case' --dont 'Use floats'",
			flags: flags(
				stringFlag("summary", "`TEXT` that gives the goal and how far it has got"),
				listFlag("next", "`TEXT` of a next step"),
				listFlag("dont", "`TEXT` of a dead end"),
				listFlag("question", "`TEXT` of an open question"),
				stringFlag("item", "the `NAME` of the work item"),
				cwd,
			),
			run: writePacket,
		},
		{
			name: "packet show", summary: "print the pending packet and consume it",
			details: "This is how a session with no hook loads it. To look only, use base packet status.",
			example: "base packet show\nbase packet show --last",
			flags:   flags(boolFlag("last", "print the one that was already consumed"), cwd),
			run:     showPacket,
		},
		{
			name: "packet status", summary: "look at the pending packet without consuming it",
			example: "base packet status", flags: flags(cwd),
			run: func(c *call) error { return c.tell(c.app.PacketStatus(c.ctx, app.None{})) },
		},
	}
}

func writePacket(c *call) error {
	return c.tell(c.app.WritePacket(c.ctx, app.NewPacket{
		Item: c.String("item"), Summary: c.String("summary"), Next: c.StringSlice("next"), Dont: c.StringSlice("dont"), Questions: c.StringSlice("question"),
	}))
}

func showPacket(c *call) error {
	_, err := c.app.ShowPacket(c.ctx, app.PacketShowing{Last: c.Bool("last"), Deliver: c.deliver})
	return err
}
