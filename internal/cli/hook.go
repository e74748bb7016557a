package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/host"
	"github.com/base/base/internal/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/sessionstart"
	public "github.com/base/base/tiers"
)

func init() { register(hookCommands) }

func hookCommands() []*command {
	commands := []*command{
		{name: "hook", category: integration, summary: "what an agent host runs; install sets them up"},
		{
			name: "hook session-start", summary: "tell a starting session what is open", neverFails: true,
			details: "Reads the host's JSON on stdin and prints the host's reply, or nothing. It always\n" +
				"exits 0. To read the text yourself, use base brief.",
			example: `echo '{"source":"startup"}' | base hook session-start`,
			flags:   []cli.Flag{stringFlag("host", "the `HOST` whose settings hold this entry; only cursor matters")},
			run:     sessionStartHook,
		},
	}
	for _, name := range []string{"user-prompt-submit", "pre-tool-use", "post-tool-use", "stop"} {
		commands = append(commands, &command{
			name: "hook " + name, args: "[IGNORED...]", summary: "do nothing, for settings written by the original base",
			example: "base hook " + name, hidden: true, neverFails: true,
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
func hookTiers(p host.Payload) (*tiers.Set, error) {
	if !files.IsDir(p.Dir) {
		p.Dir = ""
	}
	return tiers.Find(cmp.Or(p.Dir, "."))
}

func sessionStartHook(c *call) (err error) {
	payload := host.ReadPayload(c.stdin, host.StartWait)
	payload.Cursor = payload.Cursor || c.String("host") == "cursor"
	if payload.Echo(c.String("host")) {
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = replyFailure(c.stdout, payload, fmt.Errorf("internal error: %v", cause))
		}
	}()
	set, err := hookTiers(payload)
	if err != nil {
		return replyFailure(c.stdout, payload, err)
	}
	brief := sessionstart.Compose(c.ctx, (*public.Set)(set.Handle()), sessionstart.Options{
		Now: c.now(), SessionID: payload.SessionID, Source: payload.Source, GlobalOnly: c.global,
	})
	if err := payload.Reply(c.stdout, brief.Text); err != nil {
		return err
	}
	c.log.Debug().Err(brief.Delivered()).Int("bytes", len(brief.Text)).Msg("delivered")
	c.log.Debug().Err(catchUpSafetyCopy(c.ctx, set.Workspace)).Msg("safety copy")
	return finishAdoption(set)
}

// catchUpSafetyCopy uses the hook's place outside the agent's sandbox to save
// what writes inside it could not. Giving up half-way is as safe as a kill.
func catchUpSafetyCopy(ctx context.Context, workspace *tiers.Tier) error {
	if workspace == nil || workspace.NeedsAdoption() {
		return nil
	}
	done := make(chan error, 1)
	go func() { done <- workspace.CatchUpSafetyCopy(ctx) }()
	select {
	case err := <-done:
		return err
	case <-time.After(500 * time.Millisecond):
		return context.DeadlineExceeded
	}
}

// replyFailure tells the model, since a host shows nobody a hook's stderr.
func replyFailure(w io.Writer, p host.Payload, err error) error {
	return p.Reply(w, "base could not look for open handoffs, forks and reminders. Run `base doctor`. Cause: "+plain.Clip(plain.Line(err.Error()), 500))
}

// finishAdoption leaves a process behind to finish a first adoption that the
// hook gave up on. Otherwise every session would start it again.
func finishAdoption(set *tiers.Set) error {
	if !slices.ContainsFunc(set.Reading(false), outlastsHook) {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	reader := exec.Command(self, "-C", set.Dir, "reminder", "list") // any read adopts
	if err := reader.Start(); err != nil {
		return err
	}
	return reader.Process.Release()
}

// outlastsHook reports whether a tier is still to be adopted, and is big
// enough for that to be the fault of its size.
func outlastsHook(tier *tiers.Tier) bool {
	if !tier.NeedsAdoption() {
		return false
	}
	info, err := os.Stat(files.From(tier.Dir(), "graph.nq"))
	return err == nil && info.Size() > 32<<20
}
