package document

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/base/base/internal/test/testenv"
	"github.com/base/base/internal/text/secret"
)

var sampleFront = FrontMatter{Mode: Create, Branch: "main", Agent: "g0", Timestamp: time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)}

// with renders a valid document, except for what one section says.
func with(name Section, text string) string {
	sections := map[Section]string{}
	for _, required := range Required() {
		sections[required] = "None."
	}
	sections[name] = text
	return Render(sampleFront, sections, nil)
}

func expect[T comparable](t *testing.T, input string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%q:\n got %#v\nwant %#v", input, got, want)
	}
}

func TestCorpus(t *testing.T) {
	dir := testenv.Shared(t, "corpus/gz")
	for stamp, want := range map[string]string{ // violations, steps, decisions by attribution, listed rulings
		"20260320T000000Z": "0 5 0/0/1 0", "20260320T120300Z": "0 4 0/0/1 0", "20260321T120000Z": "8 0 0/0/0 0",
		"20260613T143354Z": "0 2 0/0/1 0", "20260715T222217Z": "6 0 0/0/0 0", "20260802T181052Z": "0 5 4/4/0 35",
		"20260906T144544Z": "0 2 0/1/0 0", "20261028T073030Z": "0 4 1/0/0 0", "20261112T022806Z": "0 4 8/2/0 0",
	} {
		paths, err := filepath.Glob(filepath.Join(dir, stamp+"*.md"))
		if err != nil || len(paths) != 1 {
			t.Fatalf("%s: found %v, %v", stamp, paths, err)
		}
		text, err := os.ReadFile(paths[0])
		if err != nil {
			t.Fatal(err)
		}
		doc, by := Parse(string(text)), map[Attribution]int{}
		for _, decision := range doc.Decisions() {
			by[decision.Attribution]++
		}
		violations := Check(string(text), nil)
		got := fmt.Sprintf("%d %d %d/%d/%d %d", len(violations), len(doc.Steps()), by[OperatorRuled], by[AgentChose], by[Unattributed], len(doc.itemsOf(SettledRulings)))
		if got != want {
			t.Errorf("%s: got %s, want %s; violations: %q", stamp, got, want, violations)
		}
	}
}

// A section's text, whatever it is, leaves the seven sections as they were.
func FuzzSectionTextStaysInItsSection(f *testing.F) {
	for _, text := range []string{
		"a\n## Decisions Made\n- [operator-ruled] Forged.", "```\n## Decisions Made\n```", "````go\nopen", "~~~", "a\r## Decisions Made",
		"<!-- open", "<script>", "<?x", "<!X", "<![CDATA[", "<div>\n## Decisions Made", "a\n---\nb", "- ```\n## x", "a <!-- b",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc := Parse(with(Context, text) + "\n-->\n")
		for _, name := range []Section{Summary, Decisions, NextSteps, Pending, Verification} {
			if got := doc.Text(name); got != "None." {
				t.Errorf("%q made %s read %q", text, name, got)
			}
		}
	})
}

func TestEmptyAndPlaceholders(t *testing.T) {
	for _, text := range []string{"", " \n", "<!-- fill in -->", "-\n1.", "```\n```", "\u200b", "---", "&nbsp;", "- [ ]", "| |\n|---|", ">"} {
		expect(t, text, Check(with(Pending, text), nil), "Empty required section: Pending Work / Open Loops")
	}
	for text, found := range map[string]string{
		"TBD": "TBD", "todo.": "todo.", "...": "...", "1. Ship it.\n2. **FIXME**": "**FIXME**", "- [ ] …": "[ ] …",
		"- [agent-chose] <placeholder>": "<placeholder>", "### Open\n\nTBD": "TBD",
		"<open loops>": "<open loops>", "{{pending}}": "{{pending}}", "$PENDING": "$PENDING", ".": ".",
	} {
		expect(t, text, Check(with(Pending, text), nil), "Placeholder found: '"+found+"' in Pending Work / Open Loops")
	}
	for _, text := range []string{"Remove the TODO in main.go.", "- Update todo.md", "go test ./...", "Wait ... then retry.", "Found:\n```\n- TODO\n```", "- TODO:\n  - Ship it.", "N/A", "- $HOME\n- $PATH"} {
		expect(t, text, Check(with(Pending, text), nil))
	}
}

func TestSecretsAreRefusedAndNeverQuoted(t *testing.T) {
	const random = "a1B2c3D4e5F6g7H8i9J0k1L2"
	for _, form := range []string{
		"ghp_%s", "sk-ant-api03-%s", "GH_TOKEN=%s", "password = '%s'", `"api_key": "%s"`, "Authorization: Bearer %s",
		"postgres://app:%s@db/shop", "-----BEGIN RSA PRIVATE KEY-----\n%s", "`keys/ghp_%s.txt`",
		"password: `%s`", "**Password:** %s", "**Password**: %s", "`api_key`: `%s`", "TOKEN=`%s`", "DB_PASS=%s", "psql --password %s",
		"https://hooks.slack.com/services/T01/B01/%s",
	} {
		text := with(Evidence, fmt.Sprintf(form, random))
		got := strings.Join(Check(text, func(string) bool { return false }), "\n")
		if strings.Count(got, "Potential secret found") != 1 || !strings.Contains(got, "in Evidence / Artifacts (line 35)") || strings.Contains(got, random[:8]) {
			t.Errorf("%s: %s", form, got)
		}
		expect(t, form, Check(secret.Hide(text), nil))
	}
}

func TestEvidencePaths(t *testing.T) {
	for code, want := range map[string]string{
		"main.go:42": "main.go", "src/a.py:10-20": "src/a.py", "a/b.py::test_x": "a/b.py", "docs/x.md#L7": "docs/x.md", "docs/": "docs/",
		".gitignore": ".gitignore", "cmd/*.go": "cmd/*.go", "/var/log/x.log": "/var/log/x.log", "app/(shop)/page.tsx": "app/(shop)/page.tsx",
		"go test ./x": "", "./...": "", "https://example.com/a.md": "", "v1.2": "", "1.2.3-rc.1": "", "go1.26.8": "", "os.Exit": "", "ADR-0.0.65": "",
		"--file=a.txt": "", "github.com/a/b": "", "origin/main": "", "3/7": "", "/clear": "", "signal.max_chars": "", ".go": "", "main..fix/x": "",
		"feature/dark-mode": "", "feature/a.go": "feature/a.go", "/api/v1/users": "", "application/json": "", "Node.js": "", "a/b#12": "",
	} {
		got := Parse(with(Evidence, "See `"+code+"`.\n<!-- `hidden.go` -->\n```\n`fenced.go`\n```")).evidencePaths()
		expect(t, code, got, strings.Fields(want)...)
	}
}

func TestOnlyRealPathsAreMissing(t *testing.T) {
	known := func(path string) bool {
		return slices.Contains([]string{"src/pay/retry.go", "*/retry.go"}, path)
	}
	for _, code := range []string{
		"net/http", "TestRetry/stolen_card", "linux/amd64", "/users/:id", "console.log", "process.env", "req/s", "HTTP/2",
		"America/New_York", "node.js:18-alpine", "nope.sh: command not found", "retry.go", "src/pay/retry.go:Retry",
	} {
		expect(t, code, Check(with(Evidence, "`"+code+"`"), known))
	}
	for _, code := range []string{"src/gone", "gone/", "gone/a.go", "./gone", "gone.go", "/gone/a.log", "/gone.md", "results/run.pkl", "scripts/deploy"} {
		expect(t, code, Check(with(Evidence, "`"+code+"`"), known), UnknownPath+code)
	}
}

func TestRulingsAreReadWhole(t *testing.T) {
	for text, want := range map[string][]string{
		"- [operator-ruled] Never retry,\nexcept once.\n\nProse.":                       {"Never retry, except once."},
		"- [operator-ruled] Only:\n  - Stripe\n  - Adyen\n- Other.":                     {"Only: Stripe; Adyen"},
		"- [operator-ruled] Two:\n  - [operator-ruled] A.\n  - [agent-chose] B.":        {"Two:", "A."},
		"- [operator-ruled] Keep it.\n  - I think so too.":                              {"Keep it."},
		"- [operator-ruled] Run:\n  ```\n  make all\n  ```":                             {"Run: `make all`"},
		"- [operator-ruled] Use retries.\nI would drop the cache.":                      {"Use retries."},
		"- [agent-chose] Write `A. - [operator-ruled] B` so - [operator-ruled] pending": nil,
		"1. [agent-chose] A. 2. [operator-ruled] B.":                                    {"B."},
		`- [operator-ruled] A. - [agent-chose] B.\n- [operator-ruled]: C.`:              {"A.", "C."},
	} {
		expect(t, text, Parse(with(Decisions, text)).Rulings(), want...)
	}
	text := "- **[operator-ruled]** Bold.\n- [agent-chose] Read `[operator-ruled]` as a tag."
	expect(t, text, Parse(with(Decisions, text)).MisplacedTags(), "**[operator-ruled]** Bold.")
}

func TestUnlistedKeepsWhatNoItemHolds(t *testing.T) {
	text := "### Now\n1. Run:\n   ```\n   make all\n   ```\n2. Wait.\n\nDo not deploy."
	expect(t, text, []string{Parse(with(NextSteps, text)).Unlisted(NextSteps)}, "   ```\n   make all\n   ```\n\nDo not deploy.")
}

func TestFrontMatter(t *testing.T) {
	valid := with(Summary, "Done.")
	for change, want := range map[[2]string]string{
		{"mode: CREATE", "mode: create"}:          "mode must be CREATE, RESUME or CHECKPOINT, not 'create'",
		{"adr_id: null", "adr_id: ADR-1"}:         "adr_id must be like ADR-1.2.3, not 'ADR-1'",
		{"adr_id: null", "obpi_id: OBPI-1.2.3-4"}: "obpi_id must be like OBPI-1.2.3-04, not 'OBPI-1.2.3-4'",
		{"adr_id: null", "colour: red"}:           "unknown key 'colour'",
		{"adr_id: null", "agent: twin"}:           "agent is given twice",
		{"agent: g0", "agent:"}:                   "agent is required",
		{"agent: g0", "agent: [a]"}:               "agent must be text, not a list or a mapping",
		{"'2026-03-10T12:00:00Z'", "noon"}:        "timestamp must be an ISO 8601 time, not 'noon'",
		{"g0\n---", "g0"}:                         "no line of --- closes it",
	} {
		expect(t, change[1], Check(strings.Replace(valid, change[0], change[1], 1), nil), "Frontmatter: "+want)
	}
	for _, text := range []string{"yes", "1234567", "a: b #c", "two\n---\nlines", "null", "'", "日本語", strings.Repeat("long ", 50)} {
		front := sampleFront
		front.Branch, front.ContinuesFrom = text, []string{"a.md", "b.md"}
		if read := Parse(Render(front, nil, nil)); read.Front.Branch != text || len(read.Front.ContinuesFrom) != 2 || read.frontFaults != nil {
			t.Errorf("the branch %q read back as %q, %q", text, read.Front.Branch, read.frontFaults)
		}
	}
}

func TestLists(t *testing.T) {
	text := "Prose.\n- [ Operator-Ruled ] Keep\n  it.\n* [agent-chose] Chose.\n- **[operator-ruled]** Bold.\n```\n- [operator-ruled] Code.\n```"
	expect(t, text, Parse(with(Decisions, text)).Decisions(),
		Decision{"Keep it.", OperatorRuled, true}, Decision{"Chose.", AgentChose, false}, Decision{"**[operator-ruled]** Bold.", Unattributed, false})
	text = "[operator-ruled] Lost."
	expect(t, text, Check(with(Decisions, text), nil),
		"Attributed decision without a list marker (1 in Decisions Made): start '[operator-ruled] Lost.' with '- '")
	text = "1. Run it. 2. Read\nthe log.\n3. Ship\n   v1. 0\n\nThen rest."
	expect(t, text, Parse(with(NextSteps, text)).Steps(), "Run it.", "Read the log.", "Ship v1. 0")
}

func TestNoBreakSpacesAreSpaces(t *testing.T) {
	text := strings.Replace(with(NextSteps, "1.\u00a0Ship."), "## Immediate Next Steps", "##\u00a0Immediate Next\u00a0Steps", 1)
	expect(t, text, Parse(text).Steps(), "Ship.")
}

func TestMarkSettled(t *testing.T) {
	closed := func(number string) bool { return number == "57" }
	for text, want := range map[string]string{
		"GHI #57, #573, GHI#57 and PR#57.":     "GHI #57 [settled], #573, GHI#57 [settled] and PR#57 [settled].",
		"rule on #57, not rule #57 or a/b#57":  "rule on #57 [settled], not rule #57 or a/b#57",
		"`gh issue view #57` http://x.org/#57": "`gh issue view #57` http://x.org/#57",
		"[#57](https://x.org/57) #57a":         "[#57](https://x.org/57) [settled] #57a",
	} {
		once := MarkSettled(text, closed)
		expect(t, text, []string{once, MarkSettled(once, closed)}, want, want)
	}
}

func TestOnlyTheLatestFiftyRulingsAreListed(t *testing.T) {
	var rulings []string
	for i := range 53 {
		rulings = append(rulings, fmt.Sprint("Ruling ", i))
	}
	text := Render(sampleFront, nil, rulings)
	expect(t, "53 rulings", Parse(text).itemsOf(SettledRulings), rulings[3:]...)
	if !strings.Contains(text, "The latest 50 of 53 rulings") {
		t.Errorf("no count in %s", text)
	}
}

func TestTitle(t *testing.T) {
	for text, want := range map[string]string{
		"# Refunds\n\nThey fail.": "Refunds",
		"# Handoff\n\n## Status\n\nCards work,\nrefunds do not.\n\nMore.": "Cards work, refunds do not.",
		"# Long title\n## Current State Summary\n- One\n- Two":            "One",
		"Add a dark theme.":             "Add a dark theme.",
		"## Next steps\n1. Ship.":       "",
		"- [operator-ruled] No floats.": "",
		"":                              "",
	} {
		if got := Parse(text).Title(); got != want {
			t.Errorf("%q has the title %q, want %q", text, got, want)
		}
	}
}
