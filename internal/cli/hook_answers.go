package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/host"
	"github.com/base/base/internal/node/nexus"
	"github.com/base/base/internal/text/plain"
)

func sessionStartHook(c *call) error {
	payload := host.ReadPayload(c.stdin, host.StartWait)
	payload.Cursor = payload.Cursor || c.String("host") == "cursor"
	if payload.Echo(environment(), c.String("host")) {
		c.log.Debug().Msg("Cursor's own hook answers, so this one is silent")
		return nil
	}
	replied := false
	reply := func(text string) error {
		replied = true
		return payload.Reply(c.stdout, text)
	}
	err := catchingPanic(func() error {
		a, err := c.openFor(payload)
		if err != nil {
			return err
		}
		return a.StartSession(c.ctx, payload, reply)
	})
	if err != nil && !replied { // the model is told, since a host shows nobody a hook's stderr
		return reply("base could not look for open handoffs, forks and reminders. Run `base doctor`. Cause: " + plain.Excerpt(err.Error(), 500))
	}
	return err
}

// restoreHook acts only for a fresh session: a compaction would use the packet
// up in the very session that is to be cleared.
func restoreHook(c *call) error {
	payload := host.ReadPayload(c.stdin, host.StartWait)
	if payload.DropsReply() || payload.Source != "startup" && payload.Source != "clear" {
		c.log.Debug().Str("source", payload.Source).Msg("leaving any packet alone")
		return nil
	}
	a, err := c.openFor(payload)
	if err != nil {
		return err
	}
	defer a.Close(c.ctx) // the session-start hook tells the model of the tiers' faults
	return a.RestorePacket(c.ctx, func(text string) error { return payload.Reply(c.stdout, text) })
}

func inboxHook(c *call) error {
	a, payload, err := c.openRunning()
	if err != nil {
		return err
	}
	return a.Attend(c.ctx, payload, func(text string) error { return payload.Interject(c.stdout, text) })
}

func (c *call) openRunning() (*app.App, host.Payload, error) {
	p := host.ReadPayload(c.stdin, host.StartWait)
	c.log.Debug().Str("session", p.SessionID).Str("event", p.Event).Str("dir", p.Dir).Msg("read the payload")
	a, err := app.OpenSession(c.caller(cmp.Or(p.Dir, ".")), p.SessionID, os.Getenv("CLAUDE_PROJECT_DIR"))
	return a, p, err
}

func sessionEndHook(c *call) error {
	a, payload, err := c.openRunning()
	if err != nil {
		return err
	}
	return a.EndSession(payload)
}

func subagentStopHook(c *call) error {
	const (
		exitSendBack = 2               // has the host give stderr to the subagent, which then goes on
		payloadWait  = 5 * time.Second // a payload given up on is a report lost
	)
	var sendBack, warning string
	err := catchingPanic(func() (err error) {
		p := host.ReadPayload(c.stdin, payloadWait)
		if c.app, err = c.openFor(p); err == nil {
			sendBack, warning, err = c.app.JudgeSubagent(c.ctx, nexus.Stop{
				AgentType: p.AgentType, AgentID: p.AgentID, SessionID: p.SessionID, Message: p.LastAssistantMessage, SentBack: p.StopHookActive,
			})
		}
		return err
	})
	switch {
	case err != nil:
		return c.warnUser(fmt.Errorf("a subagent's report was not recorded: %w", err))
	case sendBack != "":
		_, _ = io.WriteString(c.stderr, sendBack) // the exit code sends it back even so
		return exitWith(exitSendBack)
	case warning != "":
		return c.warnUser(errors.New(warning))
	}
	return nil
}

// warnUser also replies with the warning, since a host shows nobody the stderr
// of a hook that exits 0.
func (c *call) warnUser(warning error) error {
	c.warn(warning)
	return json.NewEncoder(c.out).Encode(struct {
		Message string `json:"systemMessage"`
	}{"base: " + plain.Line(warning.Error())})
}
