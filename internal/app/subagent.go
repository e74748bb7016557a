package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/base/base/internal/node/nexus"
	"github.com/base/base/internal/node/nexus/schema"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/secret"
	"github.com/base/base/internal/text/textfile"
)

// JudgeSubagent holds a stopping subagent to the config's lists, and records its
// report if that is valid. It returns what the subagent must mend before it may
// stop, or else any warning for the user.
func (a *App) JudgeSubagent(ctx context.Context, stop nexus.Stop) (sendBack, warning string, err error) {
	message, _ := textfile.Clean([]byte(stop.Message)) // a bad byte is no reason to lose a report
	verdict := schema.Parse(message).Filled()
	agent, lists, faults := plain.Excerpt(stop.AgentType, 80), a.Tiers.Config.Nexus, faultLines(verdict)
	hard, soft := isListed(stop.AgentType, lists.Hard), isListed(stop.AgentType, lists.Soft)
	a.Log.Debug().Str("agent", agent).Bool("hard", hard).Bool("soft", soft).Strs("faults", faults).Msg("read the last message")
	switch {
	case verdict.Report != nil:
		_, err = a.reports().RecordAnywhere(ctx, verdict.Report, true)
	case hard && !stop.SentBack && verdict.Blocks == 0:
		sendBack = fmt.Sprintf("The NEXUS report is missing: the agent %s must end its final message with one. "+
			"Send your message again, ending with this block, filled in:\n%s", agent, schema.Fence(schema.Template))
	case hard && !stop.SentBack:
		sendBack = fmt.Sprintf("The NEXUS report in your final message is invalid:\n%s\nSend your message again, ending with the whole block, corrected. "+
			"`base nexus template` prints a valid one.\n", strings.Join(faults, "\n"))
	case hard:
		report, err := nexus.Escalation(stop, verdict, faults)
		if err != nil {
			return "", "", err
		}
		receipt, err := a.reports().RecordAnywhere(ctx, report, false)
		if err != nil {
			return "", "", err
		}
		warning = fmt.Sprintf("%s gave no valid NEXUS report when sent back; recorded as escalated (slug: %s)", agent, receipt.Slug)
	case soft && verdict.Blocks == 0:
		warning = agent + " ended without a NEXUS report; base nexus template prints one"
	case soft:
		warning = agent + " ended with an invalid NEXUS report, which was not recorded: " + strings.Join(faults, "; ")
	}
	return sendBack, warning, err
}

// isListed also matches a plugin's agent, "plugin:name", by its name.
func isListed(agentType string, list []string) bool {
	name := agentType[strings.LastIndexByte(agentType, ':')+1:]
	return name != "" && slices.ContainsFunc(list, func(listed string) bool {
		return strings.EqualFold(listed, agentType) || strings.EqualFold(listed, name)
	})
}

// faultLines keeps within what a host passes on.
func faultLines(verdict schema.Verdict) (lines []string) {
	const most = 40
	for i, fault := range verdict.Faults {
		if i == most {
			return append(lines, fmt.Sprintf("and %d more, which base nexus validate names", len(verdict.Faults)-most))
		}
		lines = append(lines, plain.Inert(plain.Excerpt(secret.Hide(fault.String()), 220)))
	}
	return lines
}
