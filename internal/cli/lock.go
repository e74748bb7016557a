package cli

import (
	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node/worklock"
	"github.com/base/base/internal/text/plain"
)

func lockCommands() []*command {
	const agentUsage = "the agent's `NAME` (default: $BASE_AGENT, or the session's)"
	claim := func(c *call) app.Claim { return app.Claim{Name: c.arg(0), Agent: c.String("agent")} }
	return []*command{{
		name: "lock", summary: "hold a piece of work until you have handed it off",
	}, {
		name: "lock claim", args: "NAME", summary: "take a lock that no other session can, or take over a dead one's",
		flags:   flags(stringFlag("agent", agentUsage)),
		example: "base lock claim checkout --agent claude",
		run:     func(c *call) error { return c.tell(c.app.ClaimLock(c.ctx, claim(c))) },
	}, {
		name: "lock release", args: "NAME", summary: "give a lock back, after a handoff",
		details: "The agent must have registered a CREATE or RESUME handoff since its claim.\nA CHECKPOINT does not count.",
		flags: flags(
			stringFlag("agent", agentUsage),
			stringFlag("abandon", "release it with no handoff, saying why as `CATEGORY:REASON`"),
		),
		example: "base lock release checkout --agent claude\nbase lock release checkout --agent claude --abandon 'blocked:no test account'",
		run: func(c *call) error {
			return c.tell(c.app.ReleaseLock(c.ctx, app.Release{Claim: claim(c), Abandon: c.String("abandon")}))
		},
	}, {
		name: "lock list", aliases: []string{"ls"}, summary: "list the locks that are held",
		flags:   flags(boolFlag("all", "include those given back")),
		example: "base lock list",
		run:     listLocks,
	}}
}

func listLocks(c *call) error {
	locks, err := c.app.ListLocks(c.ctx, c.listing())
	return printList(c, locks, err, "No locks.", []string{"name", "agent", "session", "status", "tier", "age", "outcome"}, func(lock worklock.Lock) []string {
		status := string(lock.Status)
		if lock.Dead {
			status += " (dead session)"
		}
		return []string{lock.Name, lock.Agent, lock.SessionName, status, lock.Tier, plain.Age(lock.ClaimedAt, c.now()), lock.Outcome()}
	})
}
