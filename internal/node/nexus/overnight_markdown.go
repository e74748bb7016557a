package nexus

import (
	"fmt"
	"strings"
	"time"

	"github.com/base/base/internal/node/nexus/schema"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// isOvernight reports whether a file starts as [Overnight.Markdown] does.
func isOvernight(text string) bool {
	rest, titled := strings.CutPrefix(text, "# Overnight report\n\n")
	stamp, _, _ := strings.Cut(rest, ": ")
	_, err := time.Parse(time.RFC3339, stamp)
	return titled && err == nil
}

// Markdown is the overnight report: what needs a person, then the rest, then
// each report's block.
func (o *Overnight) Markdown() string {
	var text strings.Builder
	fmt.Fprintf(&text, "# Overnight report\n\n%s: %s, %s, %s.\n", o.At.Format(time.RFC3339),
		plain.Count(len(o.Escalations), "escalation"), plain.Count(len(o.Blockers), "blocker"), plain.Count(len(o.Questions), "open question"))
	writeSection(&text, "Escalations", o.Escalations, Entry.bullet)
	writeSection(&text, "Blockers", o.Blockers, Entry.bullet)
	writeSection(&text, "Open questions", o.Questions, OpenQuestion.bullet)
	writeSection(&text, "Other reports", o.Others, Entry.bullet)
	if o.LeftOut > 0 {
		fmt.Fprintf(&text, "\nLeft out: %s with nothing open. `base nexus report --all` has every one.\n", plain.Count(o.LeftOut, "older report"))
	}
	if len(o.blocks) > 0 {
		text.WriteString("\n## NEXUS blocks\n")
	}
	for _, b := range o.blocks {
		fmt.Fprintf(&text, "\n### %s\n\n%s", plain.Markdown(b.Slug), schema.Fence(b.yaml))
	}
	return text.String()
}

func writeSection[T any](text *strings.Builder, title string, items []T, bullet func(T) string) {
	text.WriteString("\n## " + title + "\n\n")
	if len(items) == 0 {
		text.WriteString("None.\n")
	}
	for _, item := range items {
		text.WriteString(bullet(item))
	}
}

func (e Entry) bullet() string {
	about := e.Slug
	if !e.unsettled() {
		about += ", " + string(e.State)
	}
	if e.Tier == tiers.GlobalName {
		about += ", global"
	}
	line := "- " + plain.Markdown(fmt.Sprintf("%s (%s). %s", schema.Title(e.TaskID, e.Agent, e.Status), about, e.Summary)) + "\n"
	for _, blocker := range e.Blockers {
		if e.unsettled() {
			line += "  - " + plain.Markdown(blocker) + "\n"
		}
	}
	return line
}

func (q OpenQuestion) bullet() string {
	line := fmt.Sprintf("%s (note %s, from %s)", q.Text, q.Note, q.Report)
	if q.ID != "" {
		line = q.ID + ": " + line
	}
	if q.Blocks {
		return "- **Blocking.** " + plain.Markdown(line) + "\n"
	}
	return "- " + plain.Markdown(line) + "\n"
}
