package cli

import (
	"embed"
	"strings"

	"github.com/base/base/internal/text/plain"
)

// completeWord starts the line with which a shell asks for candidates. The last
// word is the one being typed, after "=" because some shells drop an empty word.
const completeWord = "__complete"

//go:embed completions
var completionScripts embed.FS

func completionCommands() []*command {
	return []*command{{
		name: "completion", args: "SHELL", noApp: true, noJSON: "a shell script",
		summary:  "print completions for bash, zsh, fish or powershell",
		example:  "source <(base completion bash)\nbase completion fish > ~/.config/fish/completions/base.fish",
		run:      printCompletionScript,
		complete: func(*call) []string { return []string{"bash", "zsh", "fish", "powershell"} },
	}}
}

func printCompletionScript(c *call) error {
	script, err := completionScripts.ReadFile("completions/" + c.arg(0))
	if err != nil {
		return usagef("no completions for %s: choose bash, zsh, fish or powershell", plain.Quote(c.arg(0)))
	}
	c.printf("%s", script)
	return nil
}

// complete prints the candidates for the last word. With none, the shell offers files.
func (c *call) complete(root *command, words []string) {
	if len(words) == 0 {
		return
	}
	current := strings.TrimPrefix(words[len(words)-1], "=")
	line, err := parseLine(root, words[:len(words)-1])
	if err != nil {
		return
	}
	c.command = line.command
	defer func() { c.app = nil }() // a warning would garble the line being typed
	for _, candidate := range c.candidates(line, current) {
		if strings.HasPrefix(candidate, current) && !plain.HasControl(candidate) {
			c.say("%s", candidate)
		}
	}
}

func (c *call) candidates(line *commandLine, current string) (found []string) {
	switch {
	case strings.HasPrefix(current, "-"):
		return c.command.flagWords()
	case len(line.args) > 0:
		return nil
	case c.command.complete == nil:
		return c.command.verbWords()
	}
	// A line that is still being typed may well be wrong; it then has no candidates.
	_ = c.withFlags(line.flags, withApp(func(c *call) error {
		found = c.command.complete(c)
		return nil
	}))
	return found
}
