package schema_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/base/base/internal/node/nexus/schema"
	"github.com/base/base/internal/test/testenv"
	"github.com/base/base/internal/text/textfile"
)

func corpus(t *testing.T, name string) string {
	text, err := textfile.Read(testenv.Shared(t, "corpus/nexus/"+name), schema.MaxMessage)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func valid(t *testing.T, text string) *schema.Report {
	t.Helper()
	verdict := schema.Parse(text)
	if verdict.Report == nil {
		t.Fatalf("faults %v in\n%s", verdict.Faults, text)
	}
	return verdict.Report
}

func TestRealExampleIsValid(t *testing.T) {
	r := valid(t, corpus(t, "skill-example.yaml"))
	if r.TaskID != "T-042" || r.Agent != "researcher" || r.Status != schema.Completed {
		t.Errorf("read as %+v", r)
	}
}

func TestRealTemplateFailsOnLine63Alone(t *testing.T) {
	text := corpus(t, "template-handoff.yaml")
	if faults := schema.Parse(text).Faults; len(faults) != 1 || faults[0].Line != 63 {
		t.Fatalf("faults %v", faults)
	}
	lines := strings.Split(text, "\n")
	lines[62] = "  - mended"
	r := valid(t, strings.Join(lines, "\n"))
	if len(r.Blockers) != 0 || len(r.Questions) != 1 || r.FollowUps[0].Deps[0] != "T-042" || r.FinishedAt.Minute() != 47 {
		t.Errorf("read as %+v", r)
	}
}

func TestOneReportHoweverItIsWrapped(t *testing.T) {
	yaml := schema.Template + "recommendation: |\n  Use this:\n  ```nexus\n  status: x\n  ```\n"
	indented := "   " + strings.ReplaceAll(yaml, "\n", "\n   ")
	want := valid(t, yaml).Digest
	for name, text := range map[string]string{
		"document marks":  "---\n" + yaml + "...\n",
		"no last newline": strings.TrimSpace(yaml),
		"nexus":           "Done.\n```nexus\n" + yaml + "```\nBye.",
		"yaml, loosely":   "``` YAML \n" + yaml + "```  ",
		"tildes":          "~~~yml\n" + yaml + "~~~",
		"left open":       "```nexus\n" + yaml,
		"in a list":       "1. Report:\n   ```nexus\n" + indented + "```\n",
		"under details":   "<details>\n```yaml\n" + yaml + "```\n</details>",
		"after another":   "```nexus\nstatus: x\n```\n```nexus\n" + yaml + "```",
		"wrapped":         "````markdown\n```nexus\n" + yaml + "```\n````",
		"before a quote":  "```nexus\n" + yaml + "```\n````markdown\n```nexus\nstatus: x\n```\n````",
		"beside config":   "```yaml\n" + yaml + "```\n```yaml\nstatus: up\nsummary: [\n```",
		"after prose":     "status: fine\nsummary: below\n```yaml\n" + yaml + "```",
		"merged":          strings.Replace(yaml, "tokens_used: 0", "<<: {tokens_used: 0, turns_used: 9}", 1),
		"rendered":        valid(t, yaml).Details(),
	} {
		t.Run(name, func(t *testing.T) {
			if r := valid(t, text); r.Digest != want {
				t.Errorf("read as\n%s", r.YAML)
			}
		})
	}
}

func TestFaultAndLine(t *testing.T) {
	const head = "schema_version: '1.0'\nsubagent_name: a\n"
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{head + "a: \"open\nb: 1\nc: 2\n", 3, "invalid YAML"},
		{head + "a: 1\nb: x: y\nc: 2\n", 4, "invalid YAML"},
		{head + "a:\n\t- tab\n", 4, "invalid YAML"},
		{head + "a: 1\nb: *absent\nc: 2\n", 4, "invalid YAML"},
		{head + "a: 1\nb: \x1b\nc: 2\n", 4, "invalid YAML"},
		{head + "a:\u00a01\n", 3, `invisible character '\u00a0'`},
		{head + "a: &a [*a]\n", 3, "aliases expand too far"},
		{head + "a: &a " + strings.Repeat("x", 600_000) + "\nb: [*a, *a]\n", 4, "aliases expand too far"},
		{head + "a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), 3, "nested too deeply"},
		{head + strings.Repeat("# padding\n", 110_000), 1, "too large"},
		{strings.Replace(schema.Template, "followup_tasks: [", "followup_tasks: ["+strings.Repeat("a, ", 1001), 1), 20, "the limit is 1000"},
		{"x\n```nexus\n- a\n```", 3, "must be a mapping"},
		{"x\n```nexus\n```", 3, "empty"},
		{schema.Template + "---\na: 1\n", 24, "second YAML document"},
		{strings.NewReplacer("status: completed", "status: qa_pass", "evidence_paths: []", "evidence_paths: ['']").Replace(schema.Template), 16, "evidence_paths"},
		{strings.NewReplacer("status: completed", "status: qa_fail", "attempt: 1", "attempt: 4", "max_attempts: 3", "").Replace(schema.Template), 5, "(4 of 3)"},
		{strings.Replace(schema.Template, "turns_used: 0", "turns_used: 1.5", 1), 22, "an integer"},
		{strings.Replace(schema.Template, "turns_used: 0", "turns_used: '1'", 1), 22, "an integer"},
		{strings.Replace(schema.Template, "implementer", "false", 1), 4, "must be text"},
	} {
		if faults := schema.Parse(c.text).Faults; len(faults) != 1 || faults[0].Line != c.line || !strings.Contains(faults[0].Message, c.want) {
			t.Errorf("%.80q: faults %v, want %q on line %d", c.text, faults, c.want, c.line)
		}
	}
}

func TestOneFieldIsToldOfTheOtherNine(t *testing.T) {
	if faults := schema.Parse("status: completed\n").Faults; len(faults) != 9 {
		t.Errorf("faults %v", faults)
	}
}

func TestAnEarlierFailureMayBeRetried(t *testing.T) {
	valid(t, strings.NewReplacer("status: completed", "status: qa_fail", "attempt: 1", "attempt: 2").Replace(schema.Template))
}

func TestDamagedTextGivesAReportOrFaults(t *testing.T) {
	pieces := []string{"\n", " ", ": ", "- ", "[", "]", "{", "}", "\"", "&a ", "*a", "<<: ", "? ", "!!int ", "!!null ", "```", "~", "---\n", "|\n"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		text := schema.Template
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text))
			text = text[:at] + pieces[random.IntN(len(pieces))] + text[at:]
		}
		verdict := schema.Parse(text)
		if (verdict.Report == nil) == (len(verdict.Faults) == 0) {
			t.Fatalf("verdict %+v for\n%s", verdict, text)
		}
		if r := verdict.Report; r != nil && valid(t, r.Details()).Markdown() != r.Markdown() {
			t.Fatalf("does not read back:\n%s", text)
		}
	}
}

func TestAnEmptyEntryIsNamedAtItsLineInAWrappedReport(t *testing.T) {
	report := "followup_tasks: [job, '']\n" + strings.Replace(schema.Template, "followup_tasks: []", "", 1)
	faults := schema.Parse("Done.\n````md\n```nexus\n" + report + "```\n````\n").Faults
	if want := (schema.Fault{Line: 4, Message: "followup_tasks[1] is empty; fill it in or remove it"}); len(faults) != 1 || faults[0] != want {
		t.Errorf("got %v; want %v", faults, want)
	}
}
