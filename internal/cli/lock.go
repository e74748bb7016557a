package cli

import (
	"cmp"
	"os"

	"github.com/base/base/internal/node/worklock"
	"github.com/base/base/internal/text/plain"
)

func init() { register(lockCommands) }

func lockCommands() []*command {
	const agentUsage = "the agent's `NAME` (default: $BASE_AGENT)"
	return []*command{{
		name: "lock", category: moreHandoffs, summary: "hold a piece of work until you have handed it off",
	}, {
		name: "lock claim", args: "NAME", summary: "take a lock that no other agent can",
		flags:   flags(stringFlag("agent", agentUsage)),
		example: "base lock claim checkout --agent claude",
		run:     claimLock,
	}, {
		name: "lock release", args: "NAME", summary: "give a lock back, after a handoff",
		details: "The agent must have registered a CREATE or RESUME handoff since its claim.\nA CHECKPOINT does not count.",
		flags: flags(
			stringFlag("agent", agentUsage),
			stringFlag("abandon", "release it with no handoff, saying why as `CATEGORY:REASON`"),
		),
		example: "base lock release checkout --agent claude\nbase lock release checkout --agent claude --abandon 'blocked:no test account'",
		run:     releaseLock,
	}, {
		name: "lock list", aliases: []string{"ls"}, summary: "list the locks that are held",
		flags:   flags(boolFlag("all", "include those given back")),
		example: "base lock list",
		run:     listLocks,
	}}
}

func (c *call) locks() (worklock.Service, error) {
	set, err := c.tiers()
	return worklock.Service{Tiers: set, Global: c.global, Now: c.now}, err
}

// asAgent runs a change of a lock on behalf of --agent.
func asAgent(c *call, change func(s worklock.Service, agent string) (worklock.Lock, error)) error {
	agent := cmp.Or(c.String("agent"), os.Getenv("BASE_AGENT"))
	if agent == "" {
		return usagef("%s needs --agent NAME", c.command.name)
	}
	service, err := c.locks()
	if err != nil {
		return err
	}
	lock, err := change(service, agent)
	if err != nil {
		return err
	}
	if lock.Status == worklock.Held {
		return c.printResult(lock, "Lock '%s' claimed by '%s'", lock.Name, lock.Agent)
	}
	return c.printResult(lock, "Lock '%s' %s by '%s' (%s)", lock.Name, lock.Status, lock.Agent, lockOutcome(lock))
}

func claimLock(c *call) error {
	return asAgent(c, func(s worklock.Service, agent string) (worklock.Lock, error) {
		return s.Claim(c.ctx, c.arg(0), agent)
	})
}

func releaseLock(c *call) error {
	return asAgent(c, func(s worklock.Service, agent string) (worklock.Lock, error) {
		return s.Release(c.ctx, c.arg(0), agent, c.String("abandon"))
	})
}

func lockOutcome(lock worklock.Lock) string {
	switch lock.Status {
	case worklock.Released:
		return "handoff: " + lock.Handoff
	case worklock.Abandoned:
		return lock.Category + ": " + lock.Reason
	default:
		return ""
	}
}

func listLocks(c *call) error {
	service, err := c.locks()
	if err != nil {
		return err
	}
	locks, err := service.List(c.ctx, c.Bool("all"))
	return printList(c, locks, err, "No locks.", []string{"name", "agent", "status", "tier", "age", "outcome"}, func(lock worklock.Lock) []string {
		return []string{lock.Name, lock.Agent, string(lock.Status), lock.Tier, plain.Age(lock.ClaimedAt, c.now()), lockOutcome(lock)}
	})
}
