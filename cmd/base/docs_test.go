package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/base/base/internal/test/testenv"
)

func manualPages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, filepath.Join(testenv.Root(), "README.md"), filepath.Join(testenv.Root(), "CHANGELOG.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

// example is a command of a console block, and the output shown under it.
type example struct{ command, output string }

// consoleExamples returns a page's examples. A command goes on over lines that
// end in a backslash or are inside quotes.
func consoleExamples(page string) (examples []example) {
	for _, block := range regexp.MustCompile("(?ms)^```console\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		unfinished := false
		for line := range strings.Lines(block[1]) {
			command, starts := strings.CutPrefix(line, "$ ")
			if starts && !unfinished {
				examples = append(examples, example{})
			}
			if last := &examples[len(examples)-1]; starts || unfinished {
				last.command += command
				unfinished = strings.HasSuffix(line, "\\\n") || exec.Command("sh", "-n", "-c", last.command).Run() != nil
			} else {
				last.output += line
			}
		}
	}
	return examples
}

// matches reports whether output is what the example shows, where … is any text.
func (e example) matches(output string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(e.output)), "…", ".*")
	return regexp.MustCompile("(?s)^" + pattern + "$").MatchString(strings.TrimSpace(strings.ReplaceAll(output, "\r\n", "\n")))
}

// Each page's examples run in order, in an empty home. The README starts in an
// empty folder named shop, and the other pages in a workspace of that name.
func TestManualShowsRealOutput(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need a POSIX shell")
	}
	for path, page := range manualPages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			home, shop := t.TempDir(), filepath.Join(t.TempDir(), "shop")
			if err := os.Mkdir(shop, 0o700); err != nil {
				t.Fatal(err)
			}
			examples := consoleExamples(page)
			if filepath.Base(path) != "README.md" {
				examples = append([]example{{"base scaffold", "Workspace created…"}}, examples...)
			}
			for _, e := range examples {
				shell := exec.Command("sh", "-c", e.command)
				shell.Dir = shop
				shell.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "BASE_HOME=" + home, "TZ=UTC"}
				output, err := shell.CombinedOutput()
				if !e.matches(string(output)) || err != nil && strings.Trim(e.output, "…\n") == "" {
					t.Fatalf("$ %sgave (error: %v)\n%s\nbut the page shows\n%s", e.command, err, output, e.output)
				}
			}
		})
	}
}

func TestManualEmbeddingExampleRuns(t *testing.T) {
	t.Parallel()
	page := manualPages(t)[filepath.Join(testenv.Root(), "docs", "sparql.md")]
	_, source, _ := strings.Cut(page, "```go\n")
	source, _, _ = strings.Cut(source, "```")
	dir := t.TempDir()
	file, program := filepath.Join(dir, "main.go"), filepath.Join(dir, "prices.exe")
	if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command("go", "build", "-o", program, file).CombinedOutput(); err != nil {
		t.Fatalf("the example does not build: %v\n%s", err, output)
	}
	run := exec.Command(program)
	run.Dir = dir
	if output, err := run.CombinedOutput(); err != nil || string(output) != "4.50\n" {
		t.Errorf("the example printed %q (error: %v), want 4.50", output, err)
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages := manualPages(t)
	link, notInAnchor := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`), regexp.MustCompile(`[^\w\n#-]`)
	for path, page := range pages {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			anchors := notInAnchor.ReplaceAllString(strings.ReplaceAll(strings.ToLower(pages[target]), " ", "-"), "")
			if _, err := os.Stat(target); err != nil || match[2] != "" && !strings.Contains(anchors, "#-"+match[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", filepath.Base(path), match[0])
			}
		}
	}
}

// commandsUnder returns the commands that complete the given words, each in full.
func commandsUnder(t *testing.T, words ...string) (commands []string) {
	t.Helper()
	complete := exec.Command("base", slices.Concat([]string{"__complete"}, words, []string{""})...)
	complete.Dir = t.TempDir()
	complete.Env = []string{"HOME=" + complete.Dir, "BASE_HOME=" + complete.Dir, "GORACE=atexit_sleep_ms=0"}
	output, err := complete.Output()
	if err != nil {
		t.Fatalf("completing %q: %v", words, err)
	}
	for _, name := range strings.Fields(string(output)) {
		commands = append(commands, strings.Join(append(slices.Clone(words), name), " "))
	}
	return commands
}

func TestManualNamesEveryCommandAndNoOther(t *testing.T) {
	var commands, named []string
	for _, group := range commandsUnder(t) {
		verbs := commandsUnder(t, group)
		if len(verbs) == 0 {
			verbs = []string{group}
		}
		commands = append(commands, verbs...)
	}
	page := manualPages(t)[filepath.Join(testenv.Root(), "docs", "commands.md")]
	table := regexp.MustCompile(`(?m)^\| Commands \|.*\n(\|.*\n)+`).FindString(page)
	for _, match := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(table, -1) {
		named = append(named, match[1])
		if !slices.Contains(commands, match[1]) {
			t.Errorf("commands.md names base %s, which is no command", match[1])
		}
	}
	for _, command := range commands {
		if !slices.Contains(named, command) {
			t.Errorf("the table in commands.md lacks base %s", command)
		}
	}
}
