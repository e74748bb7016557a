package schema

import (
	"fmt"
	"strings"

	"github.com/base/base/internal/text/plain"
)

// Title names a report in plain text: "T-042 researcher: completed".
func Title(task, agent string, status Status) string {
	const chars = 80
	return plain.Line(fmt.Sprintf("%s %s: %s", plain.Clip(task, chars), plain.Clip(agent, chars), status))
}

func (r *Report) title() string { return plain.Markdown(Title(r.TaskID, r.Agent, r.Status)) }

// Markdown is the report for people: every field of the schema that has a value.
func (r *Report) Markdown() string {
	var sections, facts strings.Builder
	for _, f := range reportFields() {
		switch v := r.root.get(f.name); {
		case v.isBlank():
		case f.title == "":
			fmt.Fprintf(&facts, "- %s: %s\n", label(f.name), plain.Markdown(v.String()))
		default:
			fmt.Fprintf(&sections, "\n## %s\n\n%s", f.title, section(v))
		}
	}
	return "# " + r.title() + "\n" + sections.String() + "\n## Run\n\n" + facts.String()
}

// Details is the report for a pull request: its summary, then its YAML folded away.
func (r *Report) Details() string {
	title := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(Title(r.TaskID, r.Agent, r.Status))
	return fmt.Sprintf("<details>\n<summary>NEXUS report: %s</summary>\n\n%s\n\n%s\n</details>\n", title, plain.Markdown(r.Summary), Fence(r.YAML))
}

// Fence puts a report's YAML in a nexus fence that nothing in it can close.
func Fence(source string) string {
	longest, run := 2, 0
	for _, b := range []byte(source) {
		if run++; b != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	marks := strings.Repeat("`", longest+1)
	return marks + "nexus\n" + plain.Text(strings.TrimSuffix(source, "\n")) + "\n" + marks + "\n"
}

func label(key string) string { return plain.Markdown(strings.ReplaceAll(key, "_", " ")) }

func section(v *value) string {
	if v.isScalar() {
		return plain.Markdown(v.text) + "\n"
	}
	var text strings.Builder
	for _, e := range v.entries {
		text.WriteString(bullet("", e))
	}
	for _, item := range v.items {
		if len(item.entries) == 0 {
			text.WriteString("- " + plain.Markdown(item.String()) + "\n")
		}
		indent := "" // a record's other fields go under its first
		for _, e := range item.entries {
			if line := bullet(indent, e); line != "" {
				text.WriteString(line)
				indent = "  "
			}
		}
	}
	return text.String()
}

func bullet(indent string, e entry) string {
	if e.value.isBlank() {
		return ""
	}
	return fmt.Sprintf("%s- %s: %s\n", indent, label(e.key), plain.Markdown(e.value.String()))
}
