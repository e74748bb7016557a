package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/text/plain"
)

// command is a command, or with no run function a group of them.
type command struct {
	name    string   // in full: "handoff" or "handoff list"
	aliases []string // for the last word of the name
	summary string   // one short line, with no full stop
	details string   // more for --help, already wrapped
	args    string   // "SLUG [DAYS]", "FILE...": also sets how many are accepted
	example string   // one command a line
	flags   []cli.Flag

	exclusive []string // flags of which at most one may be given
	mainFlag  string   // the flag that a stray argument was probably meant for
	noJSON    string   // what it prints, if that cannot be JSON

	hidden    bool // left out of help and completions
	bareStore bool // takes --store
	prose     bool // each TEXT, flag or argument, may be @FILE or -
	noApp     bool // needs no tiers, or finds its own
	isHook    bool // runs despite a faulty line, and exits 0 unless exitWith chose a code

	run      func(*call) error
	complete func(*call) []string // candidates for its first argument, if it has any

	// These are filled in by commandTree.
	heading string
	verbs   []*command
}

// word is the last word of the command's name.
func (cmd *command) word() string {
	return cmd.name[strings.LastIndexByte(cmd.name, ' ')+1:]
}

// typed is the command as a user types it.
func (cmd *command) typed() string {
	return strings.TrimSpace("base " + cmd.name)
}

func (cmd *command) find(word string) *command {
	for _, verb := range cmd.verbs {
		if verb.word() == word || slices.Contains(verb.aliases, word) {
			return verb
		}
	}
	return nil
}

func (cmd *command) verbWords() []string {
	var words []string
	for _, verb := range cmd.listedVerbs() {
		words = append(words, verb.word())
	}
	return words
}

func (cmd *command) verbList() string {
	return strings.Join(cmd.verbWords(), ", ")
}

// checkArgs holds args to what the usage line promises.
func (cmd *command) checkArgs(args []string) error {
	names := strings.Fields(cmd.args)
	if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
		return usagef("%s needs %s", cmd.name, strings.TrimRight(names[len(args)], "."))
	}
	if len(args) > len(names) && !strings.Contains(cmd.args, "...") {
		stray := plain.Quote(args[len(names)])
		err := usagef("unexpected argument %s: the form is %s", stray, cmd.usage())
		if cmd.mainFlag != "" {
			err = plain.WithHint(err, "did you mean "+dashed(cmd.mainFlag)+" "+stray+"?")
		}
		return err
	}
	return nil
}

func (cmd *command) usage() string {
	if cmd.run == nil {
		return cmd.typed() + " COMMAND [flags]"
	}
	return strings.TrimSpace(cmd.typed()+" "+cmd.args) + " [flags]"
}
