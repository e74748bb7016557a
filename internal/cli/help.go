package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/text/plain"
)

func (cmd *command) listedVerbs() []*command {
	return slices.DeleteFunc(slices.Clone(cmd.verbs), func(verb *command) bool { return verb.hidden })
}

func helpText(cmd *command) string {
	text := fmt.Sprintf("%s: %s\n\nUsage: %s\n", cmd.typed(), cmd.summary, cmd.usage())
	details := cmd.details
	if cmd.prose {
		details += "\nTEXT may be @FILE, or - for stdin. Write @@ for a leading @."
	}
	if details != "" {
		text += "\n" + strings.TrimSpace(details) + "\n"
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
		if i == 0 || verbs[i].heading != verbs[i-1].heading {
			text.WriteString("\n" + cmp.Or(verbs[i].heading, "Commands") + ":\n")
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
		if described, ok := f.(cli.DocGenerationFlag); ok {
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
