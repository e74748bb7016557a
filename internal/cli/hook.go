package cli

import (
	"cmp"
	"fmt"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/host"
	"github.com/base/base/internal/tiers"
)

func init() { register(hookCommands) }

func hookCommands() []*command {
	commands := []*command{
		{name: "hook", category: integration, summary: "what an agent host runs; install sets them up"},
		{
			name: "hook session-start", summary: "tell a starting session what is open", isHook: true,
			details: "Reads the host's JSON on stdin and prints the host's reply, or nothing. It always\n" +
				"exits 0. To read the text yourself, use base brief.",
			example: `echo '{"source":"startup"}' | base hook session-start`,
			flags:   flags(stringFlag("host", "the `HOST` whose settings hold this entry; only cursor matters")),
			run:     sessionStartHook,
		},
		{
			name: "hook restore", summary: "give a starting session its restart packet, once", isHook: true,
			details: "Reads the host's JSON on stdin, and acts only when its source is startup or clear.\n" +
				"BASE_RESTORE=0 or SD_HANDOFF_RESTORE=0 switches it off. It always exits 0.",
			example: `echo '{"source":"clear"}' | base hook restore`,
			run:     restoreHook,
		},
	}
	for _, name := range []string{"user-prompt-submit", "pre-tool-use", "post-tool-use", "stop"} {
		commands = append(commands, &command{
			name: "hook " + name, args: "[IGNORED...]", summary: "do nothing, for settings written by the original base",
			example: "base hook " + name, hidden: true, isHook: true,
			run: func(c *call) error {
				host.ReadPayload(c.stdin, host.StartWait) // or the host may report a broken pipe
				return nil
			},
		})
	}
	return commands
}

// hookTiers finds the tiers for a payload, whose folder wins over the
// process's. They are not closed, since a read that was given up may hold them.
func (c *call) hookTiers(p host.Payload) (*tiers.Set, error) {
	if !files.IsDir(p.Dir) {
		p.Dir = ""
	}
	return c.findTiers(cmp.Or(p.Dir, "."))
}

// runHook warns of a faulty line and runs the hook with what it can use of it.
// A slip in a host's settings must not cost a session its open loops.
func (c *call) runHook(line *commandLine, fault error) error {
	if fault = cmp.Or(fault, c.command.checkArgs(c.args)); fault != nil {
		c.warn(fault)
	}
	started := false
	hook := func(c *call) error {
		started = true
		return catchingPanic(func() error { return c.command.run(c) })
	}
	err := c.withFlags(line.flags, hook)
	if started {
		return err
	}
	c.warn(err)
	return c.withFlags(nil, hook)
}

// catchingPanic makes a panic an error. Left alone it would exit 2, which a host
// takes for a verdict.
func catchingPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}
