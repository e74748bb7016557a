package cli

import (
	"fmt"
	"strings"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/node/handoff/document"
	"github.com/base/base/internal/text/plain"
)

func resumeCommands() []*command {
	return []*command{{
		name: "handoff resume", args: "[REF]", summary: "pick a handoff up: its age, what changed since, next steps and rulings",
		details: refHelp + "\nWith none, it takes the open handoff of this project and lane. It changes nothing.",
		flags: flags(
			stringFlag("project", "with no REF, the open handoff of project `NAME`"),
			stringFlag("adr", "with no REF, the newest handoff of the decision record `ID`"),
		),
		example:  "base handoff resume\nbase handoff resume checkout --json",
		complete: completeSlugs(handoff.Handoff, false),
		run:      resumeHandoff,
	}}
}

func (c *call) choice() app.Choice {
	return app.Choice{Slug: c.arg(0), Project: c.String("project"), ADR: c.String("adr")}
}

func resumeHandoff(c *call) error {
	r, err := c.app.Resume(c.ctx, c.choice())
	if err != nil {
		return err
	}
	return c.print(r, func() { printResumption(c, r) })
}

func printResumption(c *call, r *handoff.Resumption) {
	printResumeHeader(c, r)
	if r.Structured {
		doc := document.Parse(r.Text)
		printSection(c, "next steps", len(r.Steps), doc.Unlisted(document.NextSteps), func() { printSteps(c, r) })
		printSection(c, "decisions", len(r.Decisions), doc.Unlisted(document.Decisions), func() { printDecisions(c, r.Decisions) })
		printLatestRulings(c, r.Settled)
		c.printf("\n")
		c.say("the whole document: %s", plain.Command("base", "handoff", "show", r.Slug))
	} else {
		printLatestRulings(c, r.Settled)
		c.printf("\n")
		c.printText(r.Text)
	}
}

func printResumeHeader(c *call, r *handoff.Resumption) {
	c.say("resume — %s", r.Path)
	c.say("handoff: %s (project %s, %s, %s tier)", r.Slug, r.Project, r.Status, r.Tier)
	c.say("age: %s", r.Age)
	c.say("staleness: %s", r.Staleness)
	if r.NeedsVerification {
		c.say("requires human verification: yes")
	} else {
		c.say("requires human verification: no")
	}
	if r.Drift == nil {
		return
	}
	if r.Drift.BranchChanged {
		c.say("branch: changed from %s to %s", r.Drift.BranchThen, r.Drift.Branch)
	} else {
		c.say("branch: %s", r.Drift.Branch)
	}
	c.say("commits since: %d", r.Drift.CommitsSince)
	for _, commit := range r.Drift.Commits {
		c.say("  %s", plain.Line(commit))
	}
	if rest := r.Drift.CommitsSince - len(r.Drift.Commits); rest > 0 {
		c.say("  and %d earlier", rest)
	}
}

// printSection prints a section's items, and then the prose and code beside them.
func printSection(c *call, title string, items int, unlisted string, printItems func()) {
	if items > 0 || unlisted == "" {
		title += fmt.Sprintf(" (%d)", items)
	}
	c.printf("\n%s:\n", title)
	if printItems(); unlisted == "" {
		return
	}
	if items > 0 {
		c.say("  the section also says:")
	}
	c.printText(unlisted)
}

func printSteps(c *call, r *handoff.Resumption) {
	flagged := 0
	for i, step := range r.Steps {
		flag := ""
		if step.CitesSettled {
			flag = "CITES SETTLED — "
			flagged++
		}
		c.say("  %d. %s%s", i+1, flag, plain.Line(step.Text))
		var refs []string
		for _, ref := range step.References {
			name := ref.Identifier
			if ref.Repo != "" {
				name = ref.Repo + "#" + name
			}
			refs = append(refs, ref.Kind+" "+name+": "+string(ref.State))
		}
		if len(refs) > 0 {
			c.say("     refs: %s", strings.Join(refs, " · "))
		}
	}
	if flagged > 0 {
		c.say("  A closed issue is cited by %s: check that the work is still wanted.", plain.Count(flagged, "step"))
	}
}

func printDecisions(c *call, decisions []document.Decision) {
	for _, who := range []document.Attribution{document.OperatorRuled, document.AgentChose, document.Unattributed} {
		var texts []string
		for _, decision := range decisions {
			if decision.Attribution == who {
				texts = append(texts, decision.Text)
			}
		}
		switch {
		case len(texts) == 0:
		case who == document.OperatorRuled:
			c.say("  AUTHORITY (%s):", who)
		default:
			c.say("  %s:", who)
		}
		c.sayItems("    ", texts)
	}
}

func printLatestRulings(c *call, rulings []string) {
	const shown = 10
	if len(rulings) == 0 {
		return
	}
	c.printf("\nsettled rulings (%d):\n", len(rulings))
	if earlier := len(rulings) - shown; earlier > 0 {
		c.say("  %d earlier: base handoff rulings", earlier)
		rulings = rulings[earlier:]
	}
	c.sayItems("  ", rulings)
}
