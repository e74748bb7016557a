package sessionstart

import (
	"cmp"
	"embed"
	"slices"
	"strings"

	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

//go:embed signals/*.rq
var signalFiles embed.FS

// signal is an ordinary signal: a query, and how its rows are shown.
//
// A built-in one has its query in signals/NAME.rq, which runs on each tier.
// It selects ?node, ends with ORDER BY, and may use ?open: the IRIs of the
// handoffs now open, each with a space on both sides.
type signal struct {
	name     string
	title    string
	priority int      // the lowest comes first
	recurs   bool     // shown even when unchanged
	list     string   // the command that shows the rest
	template string   // see lineTemplate
	classes  []string // set when the query reads only the properties of these classes' nodes

	query string // the user's own, which runs once on all tiers together
	own   bool
}

// allSignals returns the built-in signals and the user's, in order of priority.
func allSignals(config tiers.SignalConfig) []*signal {
	signals := []*signal{
		{
			name: "stopped-work", title: "Subagents that stopped, until `base nexus resolve SLUG`", priority: 10, recurs: true,
			list: "base nexus list --open", template: "{agent} {status}{task} ({slug}): {reason}", classes: []string{"Report"},
		},
		{
			name: "follow-ups", title: "Open follow-ups and questions", priority: 20, recurs: true,
			list: "base note list", template: "{kind}: {text}", classes: []string{"Note"},
		},
		{
			name: "open-rulings", title: "Settled rulings of the open handoffs", priority: 30, recurs: true,
			list: "base handoff rulings", template: "{text}",
		},
		{name: "notes", title: "Notes", priority: 40, list: "base note list", template: "{kind}: {text}", classes: []string{"Note"}},
		{name: "tasks", title: "Active tasks", priority: 50, list: "base task list", template: "{name} ({status}{reason})", classes: []string{"Task"}},
		{
			name: "projects", title: "Active projects", priority: 60, list: fullBrief, template: "{name} ({status}{reason}){next}",
			classes: []string{"Project", "App", "Framework", "TrackingProject"},
		},
		{name: "rulings", title: "Settled rulings", priority: 70, list: "base handoff rulings", template: "{text}"},
	}
	for _, custom := range config.Custom {
		name := plain.Excerpt(custom.Name, nameChars)
		signals = append(signals, &signal{
			name: name, title: "Signal " + name, priority: custom.Priority, list: fullBrief,
			template: custom.Template, query: custom.Query, own: true,
		})
	}
	slices.SortStableFunc(signals, func(a, b *signal) int { return cmp.Compare(a.priority, b.priority) })
	return signals
}

const fullBrief = "base brief --full"

// lineTemplate is text in which {name} stands for the value of ?name. Its even
// parts are text, and its odd parts names.
type lineTemplate []string

func parseTemplate(text string) (t lineTemplate) {
	literal := 0
	for i := 0; i < len(text); i++ {
		if text[i] != '{' {
			continue
		}
		length := strings.IndexAny(text[i+1:], "{} \t\n")
		if length > 0 && text[i+1+length] == '}' {
			t = append(t, text[literal:i], strings.TrimPrefix(text[i+1:i+1+length], "?"))
			literal = i + length + len("{}")
		}
	}
	return append(t, text[literal:])
}

func (t lineTemplate) names() (names []string) {
	for i := 1; i < len(t); i += 2 {
		names = append(names, t[i])
	}
	return names
}

func (t lineTemplate) line(value func(name string) string, chars int) string {
	enough := 8 * chars // bytes, beyond which all would be clipped
	var line strings.Builder
	for i := 0; i < len(t) && line.Len() < enough; i++ {
		if i%2 == 0 {
			line.WriteString(t[i])
		} else {
			line.WriteString(value(t[i]))
		}
	}
	return plain.Excerpt(line.String(), chars)
}
