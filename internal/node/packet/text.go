package packet

import (
	"fmt"
	"strings"
	"time"

	"github.com/base/base/internal/text/plain"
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

func (p *Packet) shortHead() string {
	return plain.Line(p.Head[:min(len(p.Head), 12)])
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

func (p *Packet) pending(now time.Time) string {
	return fmt.Sprintf("A restart packet written %s ago is pending", p.Age(now))
}

func (p *Packet) withheld(now time.Time, reason, remedy string) string {
	return fmt.Sprintf("base: %s. It was not restored, because %s. %s", p.pending(now), reason, remedy)
}

func (p *Packet) delivered(now time.Time, warning string) string {
	return fmt.Sprintf("base: a restart packet, written %s ago by the previous session in this checkout. "+
		"It is delivered once; `base packet show --last` prints it again.\n%s", p.Age(now), p.body(warning))
}

// body keeps each of the writer's texts on one line, so that none can pass for a heading.
func (p *Packet) body(warning string) string {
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
	field("Head", p.shortHead())
	field("Warning", warning)
	field("Work item", p.Item)
	field("Summary", p.Summary)
	list("Next steps", p.Next)
	list("Dead ends, already tried", p.Dont)
	list("Open questions", p.Questions)
	list("Changed files", p.fileLines())
	return text.String()
}
