package mirror

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/base/base/internal/node/task"
	"github.com/base/base/internal/test/testenv"
)

// TestMain fixes the seed of the property test, unless -rapid.seed is given.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

const block = startMarker + "\nB\n" + endMarker

func TestBlockPlacement(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"below the title":    {"# T\n\ntext\n", "# T\n\nB\n\ntext\n"},
		"title alone":        {"# T", "# T\n\nB\n"},
		"text against it":    {"# T\ntext", "# T\n\nB\n\ntext"},
		"underlined title":   {"T\n==\n\ntext\n", "T\n==\n\nB\n\ntext\n"},
		"empty":              {"", "B\n"},
		"no title":           {"text\n", "B\n\ntext\n"},
		"front matter":       {"---\n# c\n---\n", "---\n# c\n---\n\nB\n"},
		"TOML, then a title": {"+++\n# c\n+++\n# T\n", "+++\n# c\n+++\n# T\n\nB\n"},
		"comment in a fence": {"~~~\n# c\n~~~\n", "B\n\n~~~\n# c\n~~~\n"},
		"marker in a span":   {"# T\n\n`" + endMarker + "`\n", "# T\n\nB\n\n`" + endMarker + "`\n"},
		"fence under a tag":  {"# T\n\n<details>\n```\n" + startMarker + "\nx\n" + endMarker + "\n```\n", "# T\n\nB\n\n<details>\n```\n" + startMarker + "\nx\n" + endMarker + "\n```\n"},
		"title under a tag":  {"<img src=a>\n# T\n", "<img src=a>\n# T\n\nB\n"},
		"title in a comment": {"<!--\n# c\n-->\n", "B\n\n<!--\n# c\n-->\n"},
		"markers in a line":  {"a " + startMarker + "x" + endMarker + " z", "a B z"},
	} {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			if !strings.Contains(c.source, "\n") && ending != "\n" {
				continue
			}
			want := strings.ReplaceAll(strings.Replace(c.want, "B", block, 1), "\n", ending)
			if got, err := (content{state: "B"}).apply(strings.ReplaceAll(c.source, "\n", ending)); got != want {
				t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
			}
		}
	}
}

func TestTextBelowASectionIsKept(t *testing.T) {
	first, _ := content{state: "B", successor: "old"}.apply("# T\n")
	got, err := content{state: "B", successor: "new"}.apply(first + "mine\n")
	if want := strings.Replace(first, "old", "new", 1) + "mine\n"; got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestEncodingIsKept(t *testing.T) {
	wide := func(text string) string { return strings.Join(strings.Split(text, ""), "\x00") + "\x00" }
	for _, c := range [][2]string{
		{"\xef\xbb\xbf# T\n", "\xef\xbb\xbf# T\n\n" + block + "\n"},
		{"\xff\xfe" + wide("# T\n"), "\xff\xfe" + wide("# T\n\n"+block+"\n")},
		{"# Caf\xe9\n", "# Caf\xe9\n\n" + block + "\n"},
	} {
		f := &file{target: filepath.Join(t.TempDir(), defaultName)}
		must(t, os.WriteFile(f.target, []byte(c[0]), 0o600))
		must(t, f.read())
		text, err := f.withContent(content{state: "B"})
		must(t, err)
		must(t, f.write(nil, text))
		if got, err := os.ReadFile(f.target); string(got) != c[1] {
			t.Errorf("got %q, %v; want %q", got, err, c[1])
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The pieces of a document. None is a section or a marker in effect, until an
// unclosed one before it changes how it reads.
var pieces = []string{
	"", "", "text", "é 漢字 \xff", "# Title", "Title\n=====", "## Notes", "### Deeper", "- item", "> quote", "---", "...", "a: b",
	"    indented", "\t", "`tick", "<details>", "<!-- open", "-->", "```", "~~~",
	"```\n# fenced\n" + startMarker + "\n## Compaction Handoff\n```", "use `" + endMarker + "`",
}

func drawDocument(t *rapid.T) string {
	endings := rapid.SampledFrom([][]string{{"\n"}, {"\r\n"}, {"\r"}, {"\n", "\r\n"}}).Draw(t, "endings")
	var text string
	for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 10).Draw(t, "pieces") {
		text += strings.ReplaceAll(piece+"\n", "\n", rapid.SampledFrom(endings).Draw(t, "ending"))
	}
	if rapid.Bool().Draw(t, "no final newline") {
		text = strings.TrimRight(text, "\r\n")
	}
	return text
}

// drawContent has every part, and fills each with words that try to be markup.
func drawContent(t *rapid.T) content {
	word := rapid.OneOf(rapid.String(), rapid.SampledFrom(pieces), rapid.SampledFrom([]string{startMarker, endMarker, successorSection.closer(), "x\n## Compaction Handoff"}))
	draw := func() string { return word.Draw(t, "word") }
	ledger := &task.Ledger{Plan: task.Plan{Path: draw(), Summary: draw(), Successor: "P" + draw(), DeferredScope: draw()}}
	for _, status := range []task.Status{task.Completed, task.InProgress, task.Blocked} {
		ledger.Tasks = append(ledger.Tasks, task.Task{Slug: draw(), Name: draw(), Reason: draw(), Status: status})
	}
	return render(ledger, &snapshot{Compaction{[]string{draw()}, []string{draw()}, draw()}, "0 files modified, 0 untracked"})
}

// outside cuts a text at the parts that the mirror wrote, without using its parser.
func outside(text string) []string {
	const eol = `(\r\n|\r|\n)`
	return regexp.MustCompile(`(?s)`+startMarker+eol+`## Current state.*?`+endMarker+
		`|## Successor decision \(non-authoritative mirror\)`+eol+eol+`- Current Plan.*?`+successorSection.closer()+
		`|## Compaction Handoff`+eol+eol+`### Active plan.*?`+compactionSection.closer()).Split(text, -1)
}

// onlyPadded reports whether the parts are source, cut up, with nothing added but line ends at the cuts.
func onlyPadded(source string, parts []string) bool {
	if len(parts) == 0 {
		return source == ""
	}
	part := parts[0]
	for lead := 0; lead <= len(part)-len(strings.TrimLeft(part, "\r\n")); lead++ {
		for end := len(part); end >= max(lead, len(strings.TrimRight(part, "\r\n"))); end-- {
			if rest, ok := strings.CutPrefix(source, part[lead:end]); ok && onlyPadded(rest, parts[1:]) {
				return true
			}
		}
	}
	return false
}

func TestNoByteOutsideChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, first, second := drawDocument(t), drawContent(t), drawContent(t)
		adopted, err := first.apply(source)
		if err != nil {
			if !strings.Contains(source, "GENERATED") && !strings.Contains(source, "## Compaction") {
				t.Fatalf("refused %q: %v", source, err)
			}
			return
		}
		parts := outside(adopted)
		if exposed := outlineOf(source); len(exposed.find(startMarker)) > 0 || strings.Contains(exposed.prose, "## Compaction") {
			return // a fence before it made that piece real, and so the mirror's to rewrite
		}
		if len(parts) != 4 || !onlyPadded(source, parts) {
			t.Fatalf("adopting %q left %q", source, parts)
		}
		if again, err := first.apply(adopted); again != adopted {
			t.Fatalf("a second run made %q of %q: %v", again, adopted, err)
		}
		updated, err := second.apply(adopted)
		if got := outside(updated); strings.Join(got, "\x00") != strings.Join(parts, "\x00") {
			t.Fatalf("an update made %q of %q: %v", got, parts, err)
		}
	})
}

func TestRealFiles(t *testing.T) {
	folder := testenv.Shared(t, "corpus/handoffmd")
	ledger := &task.Ledger{Plan: task.Plan{Path: "docs/vat.md"}}
	state := startMarker + "\n" + renderState(ledger) + "\n" + endMarker
	for name, marked := range map[string]bool{
		"0-code.HANDOFF.md": false, "immune-brain-fixture.HANDOFF.md": false,
		"immune-brain.HANDOFF-template.md": false, // its markers are in a fence
		"immune-brain.HANDOFF.md":          true,
	} {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(filepath.Join(folder, name))
			must(t, err)
			source := string(data)
			want := strings.Replace(source, "\n", "\n\n"+state+"\n", 1)
			if marked {
				want = source[:strings.Index(source, startMarker)] + state + source[strings.Index(source, endMarker)+len(endMarker):]
			}
			if got, err := render(ledger, nil).apply(source); got != want {
				t.Fatalf("got %v:\n%s", err, got)
			}

			got, err := content{state: renderState(ledger), compaction: "C"}.apply(source)
			must(t, err)
			if marked { // its own section ends the file
				want = want[:strings.Index(want, "\n## Compaction Handoff")]
			}
			want += "\n## Compaction Handoff\n\nC\n" + compactionSection.closer() + "\n"
			if got != want {
				t.Fatalf("with --compaction, got:\n%s", got)
			}
		})
	}
}
