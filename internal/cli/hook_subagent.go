package cli

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/base/base/internal/host"
	"github.com/base/base/internal/node/nexus"
	"github.com/base/base/internal/text/plain"
)

const (
	// exitSendBack has the host give stderr to the subagent, which then goes on.
	exitSendBack = 2
	// stopWait is generous: a payload given up on is a report lost.
	stopWait = 5 * time.Second
)

func init() {
	register(func() []*command {
		return []*command{{
			name: "hook subagent-stop", summary: "check and record a subagent's NEXUS report", isHook: true,
			details: "Reads the host's JSON on stdin. It exits 2, with the faults on stderr, to send back\n" +
				"an agent in the config's nexus.hard; otherwise 0. base install --nexus sets it up.",
			example: `echo '{"agent_type":"coordinator","last_assistant_message":"Done."}' | base hook subagent-stop`,
			run:     subagentStopHook,
		}}
	})
}

func subagentStopHook(c *call) error {
	var ruling nexus.Ruling
	err := catchingPanic(func() (err error) {
		ruling, err = judgeStop(c, host.ReadPayload(c.stdin, stopWait))
		return err
	})
	switch {
	case err != nil:
		return c.warnUser(fmt.Errorf("a subagent's report was not recorded: %w", err))
	case ruling.SendBack != "":
		_, _ = io.WriteString(c.stderr, ruling.SendBack) // the exit code sends it back even so
		return exitWith(exitSendBack)
	case ruling.Warning != "":
		return c.warnUser(errors.New(ruling.Warning))
	}
	return nil
}

func judgeStop(c *call, p host.Payload) (ruling nexus.Ruling, err error) {
	set, err := c.hookTiers(p)
	if err != nil {
		return ruling, err
	}
	service := nexus.Service{Tiers: set, Global: c.global, Now: c.now()}
	ruling, err = service.Judge(c.ctx, nexus.Stop{
		AgentType: p.AgentType, AgentID: p.AgentID, SessionID: p.SessionID, Message: p.LastAssistantMessage, SentBack: p.StopHookActive,
	})
	if ruling.Receipt != nil {
		c.afterRecord(service, ruling.Receipt)
	}
	return ruling, err
}

// warnUser also replies with the warning, since a host shows nobody the stderr
// of a hook that exits 0.
func (c *call) warnUser(warning error) error {
	c.warn(warning)
	return c.printJSON(struct {
		Message string `json:"systemMessage"`
	}{"base: " + plain.Line(warning.Error())})
}
