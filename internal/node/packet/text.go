package packet

import (
	"fmt"
	"strings"
	"time"

	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/secret"
)

// Age says how long ago the packet was written: "45s", "80m", "3h", "2d".
func (p *Packet) Age(now time.Time) string {
	switch age := max(now.Sub(p.Created), 0); {
	case age < 90*time.Second:
		return fmt.Sprintf("%ds", age/time.Second)
	case age < 90*time.Minute:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < 48*time.Hour:
		return fmt.Sprintf("%dh", age/time.Hour)
	default:
		return plain.Duration(age)
	}
}

// Lines is the packet for a terminal or a script, one labelled line an entry.
func (p *Packet) Lines(now time.Time) []string {
	lines := []string{fmt.Sprintf("Packet for %s, written %s ago", plain.OneLine(p.Root), p.Age(now))}
	add := func(label string, texts ...string) {
		for _, text := range texts {
			if text != "" {
				lines = append(lines, label+": "+plain.OneLine(text))
			}
		}
	}
	add("branch", p.Branch)
	add("head", p.Head)
	add("item", p.Item)
	add("summary", p.Summary)
	add("next", p.Next...)
	add("dont", p.Dont...)
	add("question", p.Questions...)
	add("file", p.fileLines()...)
	return lines
}

// Body is the packet for a session. It keeps each of the writer's texts on one line, so that none can pass for a heading.
func (p *Packet) Body(warning string) string {
	var text strings.Builder
	field := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "\n%s: %s", label, plain.OneLine(value))
		}
	}
	list := func(title string, entries []string) {
		if len(entries) > 0 {
			fmt.Fprintf(&text, "\n\n%s:", title)
		}
		for _, entry := range entries {
			text.WriteString("\n- " + plain.OneLine(entry))
		}
	}
	field("Root", p.Root)
	field("Branch", p.Branch)
	field("Head", p.ShortHead())
	field("Warning", warning)
	field("Work item", p.Item)
	field("Summary", p.Summary)
	list("Next steps", p.Next)
	list("Dead ends, already tried", p.Dont)
	list("Open questions", p.Questions)
	list("Changed files", p.fileLines())
	return secret.Hide(text.String())
}
