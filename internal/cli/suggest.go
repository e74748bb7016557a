package cli

import (
	"cmp"
	"strings"

	"github.com/base/base/internal/text/plain"
)

func (cmd *command) unknownVerb(word string) error {
	hint := cmp.Or(counterpart(cmd, word), cmd.ownersOf(word), plain.DidYouMean(word, cmd.verbWords()))
	if hint == "" && cmd.name != "" {
		hint = "its commands are " + cmd.verbList()
	}
	return plain.WithHint(cmd.lacks("command", word), hint)
}

func (cmd *command) unknownFlag(name, typed string) error {
	flag := "--" + name
	return plain.WithHint(cmd.lacks("flag", typed), cmp.Or(counterpart(cmd, flag), plain.DidYouMean(flag, cmd.flagWords())))
}

func (cmd *command) lacks(what, typed string) error {
	if cmd.name == "" {
		return usagef("unknown %s %s", what, plain.Quote(typed))
	}
	return usagef("%s has no %s %s", cmd.name, what, plain.Quote(typed))
}

// ownersOf suggests the groups that have word as a verb.
func (cmd *command) ownersOf(word string) string {
	var owners []string
	for _, group := range cmd.listedVerbs() {
		if verb := group.find(word); verb != nil && !verb.hidden && len(owners) < 3 {
			owners = append(owners, verb.typed())
		}
	}
	if len(owners) == 0 {
		return ""
	}
	return "did you mean " + strings.Join(owners, " or ") + "?"
}

// counterpart says what to use for a word that is no typo: most are the original
// base's, which its skills and its section of CLAUDE.md go on asking for.
func counterpart(cmd *command, word string) string {
	switch strings.TrimSpace(cmd.name + " " + word) {
	case "learn":
		return "use base note add TEXT"
	case "decision":
		return "use base note add TEXT --kind decision"
	case "recall":
		return "use base search"
	case "relay":
		return "use base send and base inbox"
	case "milestone", "domain", "rule":
		return "only the original base has it; base query and base update reach the nodes that it wrote"
	case "handoff deferred", "fork deferred":
		return cmd.typed() + " list shows the deferred ones as snoozed"
	case "reminder list --archived":
		return "use --all"
	case "doctor --restore":
		return "use base restore"
	case "doctor --fix":
		return "use --repair"
	}
	return ""
}
