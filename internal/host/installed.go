package host

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/base/base/internal/text/plain"
)

// Installation is a settings file that runs base at session start, or that
// cannot be read to tell.
type Installation struct {
	Host     Host
	Settings string
	Problem  error // why a hook will not run, or nil
}

// Installations looks through the user's settings for every host, and those
// of a project unless it is "".
func (e Env) Installations(project string) (found []Installation) {
	for _, h := range e.Hosts() {
		for _, scope := range h.scopes(project) {
			l, err := h.readLevel(scope)
			if err != nil {
				found = append(found, Installation{Host: h, Problem: plain.WithHint(err, cmp.Or(plain.HintOf(err), "mend that file, then run `base install`"))})
			} else if handlers := l.handlers(h.first(sessionStart), ""); len(handlers) > 0 {
				found = append(found, Installation{Host: h, Settings: handlers[0].file.path, Problem: h.problem(l, project)})
			}
		}
	}
	return found
}

// problem returns why the hooks of a level that has the first would not run in a project.
func (h Host) problem(l level, project string) error {
	if err := h.switchedOff(project); err != nil {
		return plain.WithHint(err, "change that setting")
	}
	var lacks []string
	for _, hook := range h.hooksAt(sessionStart, restore, inbox, sessionEnd) {
		found := l.handlers(hook, "")
		if len(found) == 0 {
			lacks = append(lacks, "no `base hook "+hook.hook+"`, so "+withoutHook[hook.hook])
			continue
		}
		first := found[0]
		if !h.env.runnable(first.program) {
			return fmt.Errorf("the hook in %s runs %s, which is not on PATH or is gone", first.file.path, first.program)
		}
		if err := cmp.Or(first.file.hindrance(first), h.unapproved(first)); err != nil {
			return err
		}
	}
	if len(lacks) > 0 {
		return fmt.Errorf("%s has %s", l[0].path, strings.Join(slices.Compact(lacks), "; "))
	}
	return nil
}

var withoutHook = map[string]string{
	restore:    "no session receives a packet",
	inbox:      "a running session may miss its messages",
	sessionEnd: "a session that ends is taken for one that died",
}

// hindrance returns what keeps an entry that the user wrote from running in a
// new session. The host would say nothing of it.
func (s *settings) hindrance(h handler) error {
	if matcher := h.entry.member("matcher").Str; h.at.event == s.host.first(sessionStart).event && !s.host.matchesStartup(matcher) {
		return fmt.Errorf("remove \"matcher\": %q from base's hook in %s: %s never runs it for a new session", matcher, s.path, s.host.Title)
	}
	oneSecond := float64(s.host.timeout / timeoutSeconds)
	if timeout := h.member("timeout"); timeout.Type == gjson.Number && timeout.Num > 0 && timeout.Num < oneSecond {
		return fmt.Errorf("change \"timeout\": %s to %d for base's hook in %s: %s would end it within a second", timeout.Raw, s.host.timeout, s.path, s.host.Title)
	}
	return nil
}

func (h Host) matchesStartup(matcher string) bool {
	if matcher == "" || matcher == "*" || matcher == "startup" {
		return true
	}
	matches, err := regexp.MatchString(matcher, "startup")
	return !h.exactMatcher && (matches || err != nil) // the host's patterns may go beyond Go's
}

func (h Host) hasHook(project string) bool {
	l, err := h.readLevel(project)
	return err == nil && len(l.handlers(h.first(sessionStart), "")) > 0
}

// Echo reports whether this call repeats another. Cursor runs Claude Code's
// hooks as well as its own, so where both are installed only its own answers.
// entry is the hook's --host flag.
func (p Payload) Echo(e Env, entry string) bool {
	installed := func(h Host) bool { return h.in(e).hasHook("") || h.in(e).hasHook(p.Dir) }
	return p.Cursor && entry != cursor.Name && installed(cursor) && installed(claude)
}
