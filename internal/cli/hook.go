package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/host"
	"github.com/base/base/internal/mcp"
)

func hookCommands() []*command {
	commands := []*command{
		{name: "hook", summary: "what an agent host runs; install sets them up"},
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
		{
			name: "hook inbox", summary: "give a running session its messages", isHook: true,
			details: "For a prompt, a tool call and the end of a turn. It also warns of an edit that\ncollides with another session's. session.inbox = false switches it off.",
			example: `echo '{"session_id":"1","hook_event_name":"PostToolUse"}' | base hook inbox`,
			run:     inboxHook,
		},
		{
			name: "hook session-end", summary: "note that a session is over", isHook: true,
			example: `echo '{"session_id":"1","reason":"exit"}' | base hook session-end`,
			run:     sessionEndHook,
		},
		{
			name: "hook subagent-stop", summary: "check and record a subagent's NEXUS report", isHook: true,
			details: "Reads the host's JSON on stdin. It exits 2, with the faults on stderr, to send back\n" +
				"an agent in the config's nexus.hard; otherwise 0. base install --nexus sets it up.",
			example: `echo '{"agent_type":"coordinator","last_assistant_message":"Done."}' | base hook subagent-stop`,
			run:     subagentStopHook,
		},
		{
			name: "hook sync", summary: "sync in the background, asking nothing", hidden: true,
			run: func(c *call) error { return c.app.SyncInBackground(c.ctx) },
		},
		{
			name: "hook finish-start", summary: "finish what session start gave up on", hidden: true,
			run: func(c *call) error { return c.app.FinishStart(c.ctx) },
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

// openFor opens the App for a payload, whose folder wins over the process's.
func (c *call) openFor(p host.Payload) (*app.App, error) {
	if !files.IsDir(p.Dir) {
		p.Dir = "."
	}
	c.log.Debug().Str("session", p.SessionID).Str("source", p.Source).Str("dir", p.Dir).Msg("read the payload")
	return app.OpenFirst(c.caller(p.Dir), p.Roots)
}

func mcpCommands() []*command {
	return []*command{{
		name: "mcp", summary: "serve these commands to an MCP client, on stdio", noApp: true,
		details: "For a client with no hook or no shell. Have the client start it in the project's\nfolder, or name that folder with -C.",
		example: "base mcp\nbase -C ~/work/shop mcp",
		run: func(c *call) error {
			return mcp.Serve(c.ctx, c.stdin, c.stdout, mcp.Options{Caller: c.caller("."), ProjectDir: os.Getenv("CLAUDE_PROJECT_DIR"), Version: version})
		},
	}}
}

// runHook warns of a faulty line and runs the hook with what it can use of it.
// A slip in a host's settings must not cost a session its open loops.
func (c *call) runHook(line *commandLine, fault error) error {
	if fault = cmp.Or(fault, c.command.checkArgs(c.args), c.zoneErr); fault != nil {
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
func catchingPanic(work func() error) error { return files.Until(context.Background(), work) }
