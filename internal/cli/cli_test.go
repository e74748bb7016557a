package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/base/base/internal/mcp"
	"github.com/base/base/internal/text/plain"
)

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	var check func(cmd *command)
	check = func(cmd *command) {
		if cmd.hidden {
			return
		}
		if cmd.summary == "" {
			t.Errorf("%s has no summary", cmd.typed())
		}
		if _, examples, _ := strings.Cut(helpText(cmd), "\nExamples:\n"); !strings.Contains(examples, cmd.name) || !strings.Contains(examples, "base ") {
			t.Errorf("%s has no example of itself", cmd.typed())
		}
		for _, verb := range cmd.verbs {
			if cmd.find(verb.word()) != verb {
				t.Errorf("%s is registered twice", verb.typed())
			}
			if !verb.hidden && (cmd.name == "") != (verb.heading != "") {
				t.Errorf("%s: top-level commands, and no others, have a heading", verb.typed())
			}
			check(verb)
		}
	}
	check(commandTree())
}

func TestEveryDailyCommandHasATool(t *testing.T) {
	tools := mcp.ToolNames()
	for _, topic := range topics() {
		for _, cmd := range topic.commands {
			tool := strings.NewReplacer(" ", "_", "-", "_").Replace(cmd.name)
			if daily := slices.Contains([]string{everyDay, together, otherWays}, topic.heading); daily && cmd.run != nil && !slices.Contains(tools, tool) {
				t.Errorf("%s has no tool: add %s to the table in internal/mcp/tools.go", cmd.typed(), tool)
			}
		}
	}
}

// try runs a line against a small tree and returns all that it printed, then its exit code.
func try(t *testing.T, stdin string, action func(*call) error, words ...string) string {
	t.Helper()
	verb := &command{name: "pet add", args: "NAME [AGE]", run: action, prose: true, noApp: true, flags: flags(
		listFlag("trick", "`TEXT`"), stringFlag("note", "`TEXT`"), intFlag("legs", 4, ""))}
	root := &command{verbs: []*command{{name: "pet", aliases: []string{"p"}, verbs: []*command{verb}}}}
	var printed strings.Builder
	c := &call{process: process{stdin: strings.NewReader(stdin), stderr: &printed}, ctx: t.Context(), out: bufio.NewWriter(&printed)}
	code := c.report(c.dispatch(root, words))
	if err := c.out.Flush(); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(printed.String(), code)
}

func TestCommandLines(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("note.txt", []byte("\uFEFFone\r\ntwo\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	echo := func(c *call) error {
		c.say("%v %q %q %q", c.global, c.args, c.String("note"), c.StringSlice("trick"))
		return nil
	}
	const seeHelp = "\nhint: see base pet add --help\n2"
	for line, want := range map[string]string{
		"-g pet add rex":                        `true ["rex"] "" []` + "\n0",
		"p -g add rex --global":                 `true ["rex"] "" []` + "\n0",
		"pet add help -3 --trick a,b --trick=c": `false ["help" "-3"] "" ["a,b" "c"]` + "\n0",
		"pet add --note -g":                     "base: --note needs a value\nhint: see base pet add --help\n2",
		"pet add --note=-g -- --json":           `false ["--json"] "-g" []` + "\n0",
		"pet add rex --note @note.txt":          `false ["rex"] "one\ntwo" []` + "\n0",
		"pet add rex --note - --trick @@x":      `false ["rex"] "piped" ["@x"]` + "\n0",
		"pet add rex --note @nobody":            `false ["rex"] "@nobody" []` + "\n0",
		"pet add rex --note - --trick -":        "base: only one value can come from stdin" + seeHelp,
		"pet add":                               "base: pet add needs NAME" + seeHelp,
		"pet add a b c":                         "base: unexpected argument c: the form is base pet add NAME [AGE] [flags]" + seeHelp,
		"pet add rex --note --json":             "base: --note needs a value" + seeHelp,
		"pet add rex --note a --note b":         "base: --note was given twice, and takes one value" + seeHelp,
		"pet add rex --legs many":               `base: invalid value "many" for --legs` + seeHelp,
		"pet add rex --store s":                 "base: pet add works on tiers, so it does not take --store" + seeHelp,
		"pet add rex --trik a":                  "base: pet add has no flag --trik\nhint: did you mean --trick?\n2",
		"pte add":                               "base: unknown command pte\nhint: did you mean pet?\n2",
		"add":                                   "base: unknown command add\nhint: did you mean base pet add?\n2",
		"pet feed":                              "base: pet has no command feed\nhint: its commands are add\n2",
		"pet":                                   "base: pet needs one of: add\nhint: see base pet --help\n2",
	} {
		if got := try(t, "piped\n", echo, strings.Fields(line)...); got != want {
			t.Errorf("base %s:\n got %q\nwant %q", line, got, want)
		}
	}
}

func TestErrorsBecomeLinesAndExitCodes(t *testing.T) {
	for want, err := range map[string]error{
		"base: a b\nhint: mend it\n1":          plain.WithHint(errors.New("a\nb"), "mend it"),
		"base: one\nbase: two\nhint: again\n1": plain.WithHint(errors.Join(errors.New("one"), errors.New("two")), "again"),
		"2":                                    exitWith(2),
	} {
		if got := try(t, "", func(*call) error { return err }, "pet", "add", "rex"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
