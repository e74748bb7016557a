package mirror

import (
	"cmp"
	"strings"

	"github.com/base/base/internal/node/task"
	"github.com/base/base/internal/text/plain"
)

// newFile is what a missing file is taken to have held.
const newFile = "# Handoff\n\n## Decisions this session\n\n- None recorded.\n"

const none = "None."

func render(ledger *task.Ledger, compaction *snapshot) content {
	c := content{state: renderState(ledger)}
	if ledger.Plan.Successor != "" {
		c.successor = renderSuccessor(ledger)
	}
	if compaction != nil {
		c.compaction = compaction.render(ledger)
	}
	return c
}

func renderState(ledger *task.Ledger) string {
	steps := func(status task.Status, says func(task.Task) string) string {
		var lines []string
		for _, t := range ledger.With(status) {
			lines = append(lines, "- "+plain.Markdown(t.Slug)+": "+plain.Markdown(says(t)))
		}
		return linesOrNone(lines)
	}
	return "## Current state\n\n" +
		"- Plan: " + code(ledger.Plan.Path) + "\n" +
		"- Summary: " + words(ledger.Plan.Summary) + "\n\n" +
		subsections([]subsection{
			{"Completed steps", steps(task.Completed, func(t task.Task) string { return cmp.Or(t.Result, t.Name) })},
			{"Active step", steps(task.InProgress, func(t task.Task) string { return t.Name })},
			{"Known blockers", steps(task.Blocked, func(t task.Task) string { return t.Reason })},
		})
}

func renderSuccessor(ledger *task.Ledger) string {
	plan := ledger.Plan
	closure := "closed, with no step open; review is not recorded"
	if open := ledger.CountOpen(); open > 0 {
		closure = "unresolved boundary, with " + plain.Count(open, "step") + " open"
	} else if len(ledger.Tasks) == 0 {
		closure = "unresolved boundary, with no step recorded"
	}
	return strings.Join([]string{
		"- Current Plan: " + code(plan.Path),
		"- Current Phase: " + words(plan.Phase),
		"- Closure/review state: " + closure,
		"- Successor candidate: " + words(plan.Successor),
		"- Successor preconditions: " + words(plan.Preconditions),
		"- Expected Ledger revision: " + ledger.Revision(),
		"- Next user decision: create and validate a plan for " + words(plan.Successor) + ", or approve one that is validated",
		"- Deferred scope: " + words(plan.DeferredScope),
		"",
		"This mirror may be stale, and approves nothing. `base plan show` gives the ledger's current revision.",
	}, "\n")
}

type subsection struct{ title, body string }

func subsections(all []subsection) string {
	var parts []string
	for _, s := range all {
		parts = append(parts, "### "+s.title+"\n\n"+s.body)
	}
	return strings.Join(parts, "\n\n")
}

func linesOrNone(lines []string) string { return cmp.Or(strings.Join(lines, "\n"), none) }

func words(text string) string { return cmp.Or(plain.Markdown(text), "none") }

// code writes a path as a code span. One that a span cannot hold safely, for a
// reader that looks for markers as plain substrings, is escaped instead.
func code(path string) string {
	if path = cmp.Or(plain.Line(path), "none"); strings.Contains(path, "`") || strings.Contains(path, "<!--") {
		return plain.Markdown(path)
	}
	return "`" + path + "`"
}
