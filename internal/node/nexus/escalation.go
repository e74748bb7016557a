package nexus

import (
	"context"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/base/base/internal/git"
	"github.com/base/base/internal/node/nexus/schema"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/secret"
)

// Stop is a subagent that wants to finish.
type Stop struct {
	AgentType, AgentID, SessionID string
	Message                       string // its last
	SentBack                      bool   // a hook has refused it once already
}

// RecordAnywhere is [Service.Record] for a hook. Outside a workspace it uses the
// global tier, since nobody is there to choose. Only a report that settles
// replaces the earlier ones on its task.
func (s Service) RecordAnywhere(ctx context.Context, report *schema.Report, settles bool) (*Receipt, error) {
	r := recording{Service: s, tier: s.Tiers.Workspace, report: report, settles: settles}
	if r.tier == nil || s.Global {
		r.tier, r.origin = s.Tiers.Global, s.Tiers.Dir // projects share this tier, and may share task ids
		if repo := git.Find(s.Tiers.Dir); repo != nil {
			r.origin = repo.Root
		}
	}
	return r.run(ctx)
}

// Escalation is the report of a hard agent that would not give one. It keeps
// the agent's last words, which may be all that is left of its work.
func Escalation(stop Stop, verdict schema.Verdict, faults []string) (*schema.Report, error) {
	type blocker struct{ Description, Status string }
	blockers := []blocker{}
	for _, line := range faults {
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
		Message: yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: plain.Text(plain.Clip(secret.Hide(stop.Message), 16_000))},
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
