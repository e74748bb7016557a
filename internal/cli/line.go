package cli

import (
	"cmp"
	"strings"
	"unicode"
)

// commandLine is a command line sorted into its parts. urfave/cli stops reading
// flags at the first argument and ties each to one level; ours go anywhere.
type commandLine struct {
	command       *command
	flags         []string // each as --name or --name=value
	args          []string
	help, version bool

	given map[string]bool
}

// parseLine returns the first fault, with all that it could make of the line.
// It reads on past a faulty flag, but not past an unknown command.
func parseLine(root *command, words []string) (line *commandLine, fault error) {
	line = &commandLine{command: root, given: map[string]bool{}}
	flagsEnded := false
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		switch {
		case flagsEnded || !looksLikeFlag(word):
			if err := line.addWord(word); err != nil {
				return line, cmp.Or(fault, err)
			}
		case word == "--":
			flagsEnded = true
		default:
			var err error
			words, err = line.addFlag(word, words)
			fault = cmp.Or(fault, err)
		}
	}
	return line, fault
}

// looksLikeFlag is false for "-", a negative number and prose such as "- item".
func looksLikeFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return len(name) > 1 && name[0] == '-' && !unicode.IsDigit(rune(name[1])) &&
		!strings.ContainsFunc(name, unicode.IsSpace)
}

func (l *commandLine) addWord(word string) error {
	verb := l.command.find(word)
	switch {
	case verb != nil && len(l.args) == 0:
		l.command = verb
	case l.command.run != nil:
		l.args = append(l.args, word)
	case word == "help":
		l.help = true
	case word == "version" && l.command.name == "":
		l.version = true
	default:
		return l.command.unknownVerb(word)
	}
	return nil
}

// addFlag takes the flag's value from rest if it needs one, and returns what is left.
func (l *commandLine) addFlag(word string, rest []string) ([]string, error) {
	typed, value, hasValue := strings.Cut(word, "=")
	name := strings.TrimPrefix(typed[1:], "-")
	flag := l.command.flag(name)
	if flag == nil {
		return rest, l.addBuiltInFlag(name, typed)
	}
	name = flag.Names()[0]
	if !takesValue(flag) {
		l.flags = append(l.flags, "--"+name+"="+cmp.Or(value, "true"))
		return rest, nil
	}
	if !hasValue {
		if len(rest) == 0 || l.isFlag(rest[0]) {
			return rest, usagef("%s needs a value", dashed(name))
		}
		value, rest = rest[0], rest[1:]
	}
	if l.given[name] && !repeats(flag) {
		return rest, usagef("%s was given twice, and takes one value", dashed(name))
	}
	l.given[name] = true
	l.flags = append(l.flags, "--"+name+"="+value)
	return rest, nil
}

// isFlag catches a forgotten value, which would otherwise swallow the next flag.
func (l *commandLine) isFlag(word string) bool {
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	return l.command.flag(name) != nil && strings.HasPrefix(word, dashed(name)) && !strings.ContainsFunc(word, unicode.IsSpace)
}

func (l *commandLine) addBuiltInFlag(name, typed string) error {
	switch {
	case name == "help" || name == "h":
		l.help = true
	case (name == "version" || name == "V" || name == "v") && l.command.name == "":
		l.version = true
	default:
		return l.command.unknownFlag(name, typed)
	}
	return nil
}
