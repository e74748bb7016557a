// Package doctor examines the tiers, their config and the hooks, and repairs
// what can be repaired without a choice by the user.
//
// Call [Examine], or [ExamineStore] for a store with no tiers.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/base/base/internal/host"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// Status is the outcome of one check. Only a fault makes a report unhealthy.
type Status string

// The outcomes.
const (
	OK       Status = "ok"
	Warning  Status = "warning"
	Fault    Status = "fault"
	Repaired Status = "repaired"
)

// Finding is one line of a report.
type Finding struct {
	Status   Status `json:"status"`
	Tier     string `json:"tier,omitempty"`
	Check    string `json:"check"`
	Message  string `json:"message"`
	NextStep string `json:"mend,omitempty"`
}

// Report is all that was found.
type Report struct {
	Healthy  bool      `json:"healthy"`
	Findings []Finding `json:"findings"`
}

// Options say what to examine and whether to repair it.
type Options struct {
	GlobalOnly bool
	Repair     bool
	Now        time.Time
	Hosts      host.Env
}

func report(findings []Finding) Report {
	return Report{!slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == Fault }), findings}
}

// failed words an error, preferring its own next step to the given one.
func failed(status Status, check string, err error, nextStep string) Finding {
	return Finding{Status: status, Check: check, Message: err.Error(), NextStep: cmp.Or(plain.HintOf(err), nextStep)}
}

// Examine checks everything. It fails only when ctx ends.
func Examine(ctx context.Context, set *tiers.Set, o Options) (Report, error) {
	var findings []Finding
	for _, tier := range set.Reading(o.GlobalOnly) {
		tier.MergeMixed(ctx)
	}
	if loss := set.Vanished(); loss != nil && !o.GlobalOnly {
		finding := vanished(ctx, set, loss, o.Repair)
		finding.Tier = tiers.WorkspaceName
		findings = append(findings, finding)
	}
	for _, tier := range set.Reading(o.GlobalOnly) {
		for _, finding := range (examination{tier, o}).run(ctx) {
			finding.Tier = tier.Name()
			findings = append(findings, finding)
		}
	}
	return report(slices.Concat(findings, config(set), hooks(set, o.Hosts))), ctx.Err()
}

func vanished(ctx context.Context, set *tiers.Set, loss *tiers.Loss, repair bool) Finding {
	const check, nextStep = "safety-copy", "run `base restore --safety-copy`, or add --dismiss if you removed it on purpose"
	what := "the store in " + loss.Root + " has vanished or been replaced"
	if !repair {
		return Finding{Status: Fault, Check: check, NextStep: nextStep, Message: what + "; its items were saved on " + loss.CopiedAt.Format("2006-01-02 15:04")}
	}
	r, err := set.RestoreSafetyCopy(ctx)
	if err != nil {
		return failed(Fault, check, fmt.Errorf("%s, and cannot be restored: %w", what, err), nextStep)
	}
	unsaved := ""
	if r.Unsaved > 0 {
		unsaved = "; still lost: " + plain.Count(r.Unsaved, "quad") + " that the safety copy does not hold, such as imported RDF"
	}
	return Finding{Status: Repaired, Check: check, Message: fmt.Sprintf("restored %s, %s and %s to %s%s",
		plain.Count(len(r.Restored), "open loop"), plain.Count(r.Others, "other item"), plain.Count(len(r.Documents), "file"), r.Root, unsaved)}
}

func config(set *tiers.Set) []Finding {
	problems := slices.Clone(set.Config.Problems)
	if set.Workspace != nil {
		if _, err := set.Workspace.HandoffDir(); err != nil {
			problems = append(problems, "handoff.dir: "+err.Error())
		}
	}
	var findings []Finding
	for _, problem := range problems {
		findings = append(findings, Finding{Status: Fault, Check: "config", Message: problem, NextStep: "correct or remove that setting"})
	}
	if len(findings) == 0 {
		return []Finding{{Status: OK, Check: "config", Message: "every setting is valid"}}
	}
	return findings
}

func hooks(set *tiers.Set, env host.Env) []Finding {
	var findings []Finding
	for _, installed := range env.Installations(cmp.Or(set.Checkout, set.Dir)) {
		finding := Finding{Status: OK, Check: "hooks", Message: "installed in " + installed.Settings}
		if installed.Problem != nil {
			finding = failed(Warning, "hooks", installed.Problem, "run `base install --host "+installed.Host.Name+"`")
		}
		finding.Message = installed.Host.Title + ": " + finding.Message
		findings = append(findings, finding)
	}
	if len(findings) == 0 {
		return []Finding{{Status: Warning, Check: "hooks", Message: "no agent host has the session-start hook", NextStep: "run `base install`"}}
	}
	return findings
}
