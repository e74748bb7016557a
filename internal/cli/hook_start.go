package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/base/base/internal/host"
	"github.com/base/base/internal/node/packet"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/sessionstart"
)

func sessionStartHook(c *call) error {
	payload := host.ReadPayload(c.stdin, host.StartWait)
	payload.Cursor = payload.Cursor || c.String("host") == "cursor"
	if payload.Echo(c.String("host")) {
		return nil
	}
	var set *tiers.Set
	var brief *sessionstart.Brief
	err := catchingPanic(func() (err error) {
		if set, err = c.hookTiers(payload); err == nil {
			brief = c.compose(set, sessionstart.Options{Now: c.now(), SessionID: payload.SessionID, Source: payload.Source, GlobalOnly: c.global})
		}
		return err
	})
	if err != nil { // the model is told, since a host shows nobody a hook's stderr
		return payload.Reply(c.stdout, "base could not look for open handoffs, forks and reminders. Run `base doctor`. Cause: "+plain.Excerpt(err.Error(), 500))
	}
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
	patience, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	return untilDone(patience, func() error { return workspace.CatchUpSafetyCopy(ctx) })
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
func outlastsHook(tier *tiers.Tier) bool { return tier.BytesToAdopt() > 32<<20 }

// restoreHook leaves a tier's faults to the session-start hook, which tells the model of them.
func restoreHook(c *call) error {
	payload := host.ReadPayload(c.stdin, host.StartWait)
	if !packet.Restores(payload.Source) {
		return nil
	}
	set, err := c.hookTiers(payload)
	if err != nil {
		return err
	}
	text, err := packet.Service{Tiers: set, Global: c.global, Now: c.now()}.Restore(c.ctx)
	return errors.Join(err, payload.Reply(c.stdout, text), set.Close())
}
