package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/text/plain"
)

func (c category) heading() string {
	return [...]string{
		0:            "Commands",
		everyday:     "Every day",
		setup:        "Setting up",
		moreHandoffs: "Other ways to hand off",
		graphData:    "The graph",
		upkeep:       "Upkeep",
		integration:  "For agent hosts and shells",
	}[c]
}

// leadingWords come first in a list of commands, in this order. The others
// follow in the order that they were registered.
var leadingWords = [...]string{
	"handoff", "fork", "reminder", "note", "brief", "scaffold", "install", "uninstall", "demo",
	"packet", "plan", "task", "query", "update", "session-start", "doctor", "backup", "restore", "compact", "hook", "mcp",
	"create", "add", "write", "set", "claim", "list", "show", "resume", "snooze", "archive", "unarchive",
}

func (cmd *command) listedVerbs() []*command {
	rank := func(verb *command) int {
		if i := slices.Index(leadingWords[:], verb.word()); i >= 0 {
			return i
		}
		return len(leadingWords)
	}
	listed := slices.DeleteFunc(slices.Clone(cmd.verbs), func(verb *command) bool { return verb.hidden })
	slices.SortStableFunc(listed, func(a, b *command) int {
		return cmp.Or(cmp.Compare(a.category, b.category), cmp.Compare(rank(a), rank(b)))
	})
	return listed
}

func helpText(cmd *command) string {
	text := fmt.Sprintf("%s: %s\n\nUsage: %s\n", cmd.typed(), cmd.summary, cmd.usage())
	if cmd.details != "" {
		text += "\n" + strings.TrimSpace(cmd.details) + "\n"
	}
	text += verbSections(cmd)
	text += section("Flags", plain.Table(flagRows(cmd.flags)))
	common := append(flagRows(cmd.listedCommonFlags()), []string{"-h, --help", "show a command's help"})
	if cmd.name == "" {
		common = append(common, []string{"--version", "print the version"})
	}
	text += section("Flags for any command", plain.Table(common))
	return text + section("Examples", cmd.examples())
}

// examples gives a group without its own the first example of its leading verbs.
func (cmd *command) examples() string {
	if cmd.example != "" {
		return strings.TrimSpace(cmd.example) + "\n"
	}
	var text strings.Builder
	verbs := cmd.listedVerbs()
	for _, verb := range verbs[:min(3, len(verbs))] {
		for line := range strings.Lines(verb.examples()) {
			text.WriteString(line)
			if !strings.HasSuffix(line, "\\\n") {
				break
			}
		}
	}
	return text.String()
}

// verbSections lists the commands under their headings, aligned as one table.
func verbSections(cmd *command) string {
	verbs := cmd.listedVerbs()
	var rows [][]string
	for _, verb := range verbs {
		rows = append(rows, []string{strings.Join(append([]string{verb.word()}, verb.aliases...), ", "), verb.summary})
	}
	var text strings.Builder
	for i, line := range slices.Collect(strings.Lines(plain.Table(rows))) {
		if i == 0 || verbs[i].category != verbs[i-1].category {
			text.WriteString("\n" + verbs[i].category.heading() + ":\n")
		}
		text.WriteString("  " + line)
	}
	return text.String()
}

func section(heading, body string) string {
	if body == "" {
		return ""
	}
	return "\n" + heading + ":\n  " + strings.ReplaceAll(strings.TrimSuffix(body, "\n"), "\n", "\n  ") + "\n"
}

func flagRows(list []cli.Flag) [][]string {
	var rows [][]string
	for _, f := range list {
		if described, ok := f.(cli.DocGenerationFlag); ok && isVisible(f) {
			rows = append(rows, flagRow(described))
		}
	}
	return rows
}

func flagRow(f cli.DocGenerationFlag) []string {
	var names []string
	for _, name := range f.Names() {
		names = append(names, dashed(name))
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(min(len(a), 3), min(len(b), 3)) })
	form, usage := strings.Join(names, ", "), f.GetUsage()
	if f.TakesValue() {
		value := "VALUE"
		if parts := strings.SplitN(usage, "`", 3); len(parts) == 3 {
			value, usage = parts[1], strings.Join(parts, "")
		}
		form += " " + value
		if preset := f.GetValue(); preset != "" && preset != "0" && preset != "0s" {
			usage += " (default: " + preset + ")"
		}
	}
	if repeats(f) {
		usage += " (repeatable)"
	}
	return []string{form, usage}
}
