package nexus

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/base/base/internal/git"
	"github.com/base/base/internal/node/nexus/schema"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/textfile"
)

// Stop is a subagent that wants to finish.
type Stop struct {
	AgentType, AgentID, SessionID string
	Message                       string // its last
	SentBack                      bool   // a hook has refused it once already
}

// Ruling is the answer to a Stop. The zero value lets it pass in silence.
type Ruling struct {
	SendBack string // what the subagent must mend before it may stop
	Warning  string // for the user
	Receipt  *Receipt
}

// Judge holds a stopping subagent to the config's lists, and records its report
// if that is valid. Outside a workspace it uses the global tier, since nobody
// is there to repeat a refused write.
func (s Service) Judge(ctx context.Context, stop Stop) (ruling Ruling, err error) {
	message, _ := textfile.Clean([]byte(stop.Message)) // a bad byte is no reason to lose a report
	verdict := schema.Parse(message)
	agent, lists := plain.Excerpt(stop.AgentType, 80), s.Tiers.Config.Nexus
	switch hard := isListed(stop.AgentType, lists.Hard); {
	case verdict.Report != nil:
		ruling.Receipt, err = s.recordAnywhere(ctx, verdict.Report, true)
	case hard && !stop.SentBack:
		ruling.SendBack = feedback(agent, verdict)
	case hard:
		report, err := escalation(stop, verdict)
		if err != nil {
			return ruling, err
		}
		if ruling.Receipt, err = s.recordAnywhere(ctx, report, false); err != nil {
			return ruling, err
		}
		ruling.Warning = fmt.Sprintf("%s gave no valid NEXUS report when sent back; recorded as escalated (slug: %s)", agent, ruling.Receipt.Slug)
	case isListed(stop.AgentType, lists.Soft) && verdict.Blocks == 0:
		ruling.Warning = agent + " ended without a NEXUS report; base nexus template prints one"
	case isListed(stop.AgentType, lists.Soft):
		ruling.Warning = agent + " ended with an invalid NEXUS report, which was not recorded: " + strings.Join(faultLines(verdict), "; ")
	}
	return ruling, err
}

// isListed also matches a plugin's agent, "plugin:name", by its name.
func isListed(agentType string, list []string) bool {
	name := agentType[strings.LastIndexByte(agentType, ':')+1:]
	return name != "" && slices.ContainsFunc(list, func(listed string) bool {
		return strings.EqualFold(listed, agentType) || strings.EqualFold(listed, name)
	})
}

func (s Service) recordAnywhere(ctx context.Context, report *schema.Report, settles bool) (*Receipt, error) {
	r := recording{Service: s, tier: s.Tiers.Workspace, report: report, settles: settles}
	if r.tier == nil || s.Global {
		r.tier, r.origin = s.Tiers.Global, s.Tiers.Dir // projects share this tier, and may share task ids
		if repo := git.Find(s.Tiers.Dir); repo != nil {
			r.origin = repo.Root
		}
	}
	return r.run(ctx)
}

// faultLines keeps within what a host passes on.
func faultLines(verdict schema.Verdict) (lines []string) {
	const most = 40
	for i, fault := range verdict.Faults {
		if i == most {
			return append(lines, fmt.Sprintf("and %d more, which base nexus validate names", len(verdict.Faults)-most))
		}
		lines = append(lines, plain.Excerpt(fault.String(), 220))
	}
	return lines
}

func feedback(agent string, verdict schema.Verdict) string {
	if verdict.Blocks == 0 {
		return fmt.Sprintf("The NEXUS report is missing: the agent %s must end its final message with one. Send your message again, ending with this block, filled in:\n%s", agent, schema.Fence(schema.Template))
	}
	return fmt.Sprintf("The NEXUS report in your final message is invalid:\n%s\nSend your message again, ending with the whole block, corrected. `base nexus template` prints a valid one.\n", strings.Join(faultLines(verdict), "\n"))
}

// escalation is the report of a hard agent that would not give one. It keeps
// the agent's last words, which may be all that is left of its work.
func escalation(stop Stop, verdict schema.Verdict) (*schema.Report, error) {
	type blocker struct{ Description, Status string }
	blockers := []blocker{}
	for _, line := range faultLines(verdict) {
		if verdict.Blocks > 0 {
			blockers = append(blockers, blocker{line, "escalated"})
		}
	}
	problem := "missing"
	if len(blockers) > 0 {
		problem = "invalid"
	}
	short := func(text string) string { return plain.Excerpt(text, 200) }
	source, err := yaml.Marshal(struct {
		Version   string    `yaml:"schema_version"`
		Task      string    `yaml:"task_id,omitempty"`
		Session   string    `yaml:"parent_session_id,omitempty"`
		AgentID   string    `yaml:"subagent_id,omitempty"`
		Agent     string    `yaml:"subagent_name"`
		Status    string    `yaml:"status"`
		To        string    `yaml:"handoff_to"`
		Summary   string    `yaml:"summary"`
		Artifacts []string  `yaml:"artifacts_created"`
		Files     []string  `yaml:"files_modified"`
		Decisions []string  `yaml:"decisions_made"`
		Blockers  []blocker `yaml:"blockers_encountered"`
		Tokens    int       `yaml:"tokens_used"`
		Turns     int       `yaml:"turns_used"`
		Message   yaml.Node `yaml:"last_message"`
	}{
		Version: "1.0", Task: short(verdict.TaskID), Session: short(stop.SessionID), AgentID: short(stop.AgentID),
		Agent: short(stop.AgentType), Status: string(schema.Escalated), To: "human", Blockers: blockers,
		Summary: "Its NEXUS report was still " + problem + " after it was sent back.",
		Message: yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: plain.Text(plain.Clip(stop.Message, 16_000))},
	})
	if err != nil {
		return nil, err
	}
	written := schema.ParseYAML(string(source))
	if written.Report == nil {
		return nil, fmt.Errorf("cannot write the escalation: %s", written.Faults[0])
	}
	return written.Report, nil
}
