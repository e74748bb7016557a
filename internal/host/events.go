package host

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Moment is where in a running session a hook is called.
type Moment int

// The moments at which a host can pass text to its model.
const (
	AfterTool Moment = iota
	Prompt
	TurnEnd
)

// Moment says which of them the payload's event is.
func (p Payload) Moment() Moment {
	switch p.Event {
	case "UserPromptSubmit", "BeforeAgent":
		return Prompt
	case "Stop", "AfterAgent":
		return TurnEnd
	}
	return AfterTool
}

// Hears reports whether the model gets what a hook answers to this event in a running session.
func (p Payload) Hears() bool {
	return !p.Cursor && slices.ContainsFunc([]Host{claude, gemini}, func(h Host) bool { return slices.Contains(h.events(inbox), p.Event) }) ||
		p.Event == "PreToolUse" || p.Event == "PostToolBatch"
}

// events returns those of the host's events on which one of our hooks runs.
func (h Host) events(hook string) []string {
	switch {
	case h.flat && hook == sessionStart: // Cursor's payloads and replies are known for no other
		return []string{"sessionStart"}
	case h.flat:
		return nil
	case hook == sessionStart, hook == restore:
		return []string{"SessionStart"}
	case hook == sessionEnd:
		return []string{"SessionEnd"}
	case hook == subagentStop:
		return []string{"SubagentStop"}
	case h.Name == gemini.Name:
		return []string{"BeforeAgent", "AfterTool", "AfterAgent"}
	case h.Name == codex.Name:
		return []string{"UserPromptSubmit", "PostToolUse", "Stop"}
	}
	return []string{"UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "Stop"}
}

// hookAt is one of our hooks on one event.
type hookAt struct{ hook, event string }

func (h Host) hooksAt(hooks ...string) (all []hookAt) {
	for _, hook := range hooks {
		for _, event := range h.events(hook) {
			all = append(all, hookAt{hook, event})
		}
	}
	return all
}

func (h Host) first(hook string) hookAt {
	return hookAt{hook, cmp.Or(append(h.events(hook), "")...)}
}

// Host names the host that sent the payload, as far as its fields tell.
func (p Payload) Host(e Env) string {
	switch {
	case p.Cursor:
		return cursor.Name
	case p.Gemini:
		return gemini.Name
	case p.likeCodex && e.Get("CLAUDE_CODE_SESSION_ID") != p.SessionID:
		return codex.Name
	}
	return claude.Name
}

// editedFiles returns the files that a payload's tool call has changed.
func editedFiles(payload gjson.Result) (paths []string) {
	input := payload.Get("tool_input")
	if event := payload.Get("hook_event_name").Str; event != "PostToolUse" && event != "AfterTool" {
		return nil
	}
	switch payload.Get("tool_name").Str {
	case "Edit", "MultiEdit", "Write", "NotebookEdit", "write_file", "replace":
		if path := cmp.Or(input.Get("file_path").Str, input.Get("notebook_path").Str); path != "" {
			return []string{path}
		}
	case "apply_patch", "Bash":
		_, patch, _ := strings.Cut(cmp.Or(input.Str, input.Get("command").Str, input.Get("input").Str, input.Get("patch").Str), "*** Begin Patch")
		for line := range strings.Lines(patch) {
			for _, verb := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
				if path, ok := strings.CutPrefix(line, verb); ok {
					paths = append(paths, strings.TrimSpace(path))
				}
			}
		}
	}
	return paths
}

// Interject writes text in the envelope that puts it before the model in a
// running session. At the end of a turn that makes the turn go on.
func (p Payload) Interject(w io.Writer, text string) error {
	if text == "" {
		return nil
	} else if p.Moment() == TurnEnd {
		_, err := io.WriteString(w, `{"decision":"block","reason":`+quoteASCII(text)+"}\n")
		return err
	}
	return writeContext(w, p.Event, text)
}

func writeContext(w io.Writer, event, text string) error {
	_, err := io.WriteString(w, `{"hookSpecificOutput":{"hookEventName":`+quoteASCII(event)+`,"additionalContext":`+quoteASCII(text)+"}}\n")
	return err
}
