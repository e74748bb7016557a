package cli

import (
	"github.com/base/base/internal/app"
	"github.com/base/base/internal/session"
	"github.com/base/base/internal/text/plain"
)

func sessionCommands() []*command {
	return []*command{{name: "session", summary: "see who is at work in this workspace"}, {
		name: "session list", aliases: []string{"ls"}, summary: "list the live sessions", example: "base session list",
		run: listSessions,
	}, {
		name: "send", args: "TEXT", summary: "send a message to other sessions", prose: true,
		details: "It reaches a running agent at its next prompt or tool call. One to a lane with no\nlive session waits for the next there; main is the lane of sessions that have none.",
		flags:   flags(stringFlag("to", "`WHOM`: a session's name or id, a lane, or all")),
		example: "base send --to all 'I am renaming Cart.Total.'\nbase send --to review @findings.md",
		run: func(c *call) error {
			return c.tell(c.app.Send(c.ctx, app.NewMessage{To: c.String("to"), Text: c.arg(0)}))
		},
	}, {
		name: "inbox", summary: "read this session's messages",
		details: "Outside a session it shows those that wait, and leaves them waiting.",
		flags: flags(
			boolFlag("all", "include those already delivered"),
			boolFlag("sent", "show those that you sent, and whether they were delivered"),
			stringFlag("wait", "wait up to `DURATION` for one to come: 30s, 5m"),
		),
		exclusive: []string{"sent", "wait"},
		example:   "base inbox\nbase inbox --wait 2m\nbase inbox --sent",
		run: func(c *call) error {
			_, err := c.app.Inbox(c.ctx, app.Inbox{All: c.Bool("all"), Sent: c.Bool("sent"), Wait: c.String("wait"), Deliver: c.deliver})
			return err
		},
	}}
}

func listSessions(c *call) error {
	sessions, err := c.app.ListSessions(c.ctx, app.None{})
	return printList(c, sessions, err, "No sessions.", []string{"name", "host", "lane", "branch", "started", "seen", "id"}, func(s session.Session) []string {
		return []string{s.Name, s.Host, s.Lane, s.Branch, plain.Age(s.StartedAt, c.now()), plain.Age(s.LastSeenAt, c.now()), s.ID}
	})
}
