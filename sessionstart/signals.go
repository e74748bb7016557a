package sessionstart

import (
	"cmp"
	"embed"
	"slices"
	"strings"

	"github.com/base/base/internal/tiers"
)

//go:embed signals
var signalFiles embed.FS

// signal is a query, and how its rows are shown.
//
// A built-in one runs on each tier. signals/NAME.rq selects its nodes, and stands
// for #selection in the query under signals/describe, which words and orders them.
// It may use ?project and ?folder, which are the session's; ?inWorkspace; and
// ?open, the IRIs of that project's open handoffs, each between spaces.
type signal struct {
	name     string
	title    string
	counted  string // one of its lines: "note"
	priority int    // the lowest comes first
	standing standing
	list     string // the command that shows the rest
	describe string
	template string   // see lineTemplate
	classes  []string // set when the query reads only the properties of these classes' nodes

	own *tiers.CustomSignal // the user's, which runs once on its tiers together
}

// standing is how surely a session gets a signal.
type standing int

const (
	onChange  standing = iota // within the budget, and skipped while unchanged
	recurring                 // within the budget
	essential                 // whatever the budget, and ahead of other loops' detail
)

// allSignals returns the built-in signals and the user's, in order of priority.
func allSignals(config tiers.SignalConfig) []*signal {
	notes := signal{list: "base note list", describe: "note", template: "{kind}: {text}", classes: []string{"Note"}}
	tasks := signal{list: "base task list", describe: "work", template: "{name} ({status}{reason}){next}", classes: []string{"Task"}}
	projects := signal{list: fullBrief, describe: "work", template: tasks.template, classes: []string{"Project", "App", "Framework", "TrackingProject"}}
	rulings := signal{list: "base handoff rulings", describe: "ruling", template: "{text}"}
	reports := signal{list: "base nexus list --open", describe: "report", template: "{agent} {status}{task} ({slug}): {reason}", classes: []string{"Report"}}
	needed := essential
	if config.MaxChars < tiers.DefaultMaxChars { // the user has asked for quiet
		needed = recurring
	}
	signals := []*signal{
		reports.as("stopped-work", 10, needed, "stopped report", "Subagents that stopped, until `base nexus resolve SLUG`"),
		notes.as("follow-ups", 20, needed, "question", "Open follow-ups and questions"),
		rulings.as("open-rulings", 30, needed, "ruling", "Settled rulings of this project's open handoffs"),
		tasks.as("started-tasks", 34, recurring, "started task", "Started and blocked tasks"),
		notes.as("decisions", 36, recurring, "decision", "Corrections and decisions"),
		notes.as("notes", 40, onChange, "note", "Notes"),
		tasks.as("tasks", 50, onChange, "task", "Active tasks"),
		projects.as("projects", 60, onChange, "project", "Active projects"),
		rulings.as("rulings", 70, onChange, "earlier ruling", "Settled rulings"),
	}
	for _, custom := range config.Custom {
		name := excerpt(custom.Name, nameChars)
		signals = append(signals, signal{list: fullBrief, template: custom.Template, own: &custom}.as(name, custom.Priority, onChange, "signal line", "Signal "+name))
	}
	slices.SortStableFunc(signals, func(a, b *signal) int { return cmp.Compare(a.priority, b.priority) })
	return signals
}

func (s signal) as(name string, priority int, standing standing, counted, title string) *signal {
	s.name, s.priority, s.standing, s.counted, s.title = name, priority, standing, counted, title
	return &s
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
	return excerpt(line.String(), chars)
}
