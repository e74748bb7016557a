package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/base/base/internal/files"
)

const maxSettings = 16 << 20

// The hooks that base installs, by their names on its command line.
const (
	sessionStart = "session-start"
	restore      = "restore"
	subagentStop = "subagent-stop"
	inbox        = "inbox"
	sessionEnd   = "session-end"
)

// settings is a host's file of hooks.
type settings struct {
	jsonText
	host     Host
	path     string
	original string // text, before any edit
}

// readSettings reads a missing or blank file as an empty object.
func (h Host) readSettings(path string) (*settings, error) {
	s := &settings{host: h, path: path}
	data, err := files.Read(s.path, maxSettings)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	s.jsonText = jsonText{text: string(data), comments: h.comments}
	if strings.TrimSpace(s.strict()) == "" {
		if s.text = strings.TrimRight(s.text, jsonSpace); strings.TrimPrefix(s.text, byteOrderMark) != "" {
			s.text += "\n"
		}
		s.text += "{}\n"
	}
	s.original = s.text
	if err := s.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", s.path, err)
	}
	return s, nil
}

// check refuses a file that the host could not read, or whose hooks have a
// shape that an edit would destroy.
func (s *settings) check() error {
	text := s.strict()
	if strings.Contains(text[:min(len(text), 4)], "\x00") {
		return fmt.Errorf("it is saved as UTF-16, and %s reads only UTF-8", s.host.Title)
	}
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return fmt.Errorf("not valid JSON at line %d: %w", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), err)
		}
		return err
	}
	if !s.root().IsObject() {
		return errors.New("it does not hold a JSON object")
	}
	if hooks := s.hooks(); hooks.Type != gjson.Null && !hooks.IsObject() {
		return errors.New(`"hooks" is not an object`)
	}
	for _, hook := range s.host.hooksAt(sessionStart, subagentStop, inbox, sessionEnd) {
		if list := s.entries(hook); list.Type != gjson.Null && !list.IsArray() {
			return fmt.Errorf(`"hooks.%s" is not an array`, list.key)
		}
	}
	return nil
}

func (s *settings) hooks() jsonNode { return s.root().member("hooks") }

// entries returns the array for the event that a hook of ours runs on.
func (s *settings) entries(at hookAt) jsonNode { return s.hooks().member(at.event) }

// handler is one of our hooks in the settings.
type handler struct {
	jsonNode
	entry        jsonNode // the group that holds it, or itself for a flat host
	at           hookAt
	program      string // quoted for the shell
	file         *settings
	group, index int // its place there
}

// handlers returns the handlers that run a hook of ours. own is the program
// being installed, which is ours whatever its name.
func (s *settings) handlers(hook hookAt, own string) (found []handler) {
	for group, entry := range s.entries(hook).children() {
		nodes := []jsonNode{entry}
		if !s.host.flat {
			nodes = entry.member("hooks").children()
		}
		for index, n := range nodes {
			if program, ok := programOf(n.member("command").Str, hook.hook, own); ok {
				found = append(found, handler{n, entry, hook, program, s, group, index})
			}
		}
	}
	return found
}

// addHook makes the settings run a hook. An entry that is there keeps its
// place and its other keys, and a new one goes last: Codex's approval of every
// hook depends on both.
func (s *settings) addHook(hook hookAt, program string) {
	command, timeout := s.host.command(program, hook.hook), s.host.timeout
	if hook.hook == sessionEnd && s.host.Name == codex.Name {
		timeout = 3 // the most that it allows there
	}
	if found := s.handlers(hook, program); len(found) > 0 {
		if old := found[0].member("command"); old.Str != command {
			s.replace(old, quoteASCII(command))
		}
		return
	}
	entry := fmt.Sprintf(`{"hooks": [{"type": "command", "command": %s, "timeout": %d}]}`, quoteASCII(command), timeout)
	if s.host.flat {
		entry = fmt.Sprintf(`{"command": %s, "timeout": %d}`, quoteASCII(command), timeout)
		s.ensure(s.root(), "version", "1")
	}
	s.ensure(s.root(), "hooks", "{}")
	s.ensure(s.hooks(), hook.event, "[]")
	s.add(s.entries(hook), "", entry)
}

// ensure gives an object a member that it lacks, or holds as null.
func (s *settings) ensure(object jsonNode, key, value string) {
	if member := object.member(key); !member.Exists() {
		s.add(object, key, value)
	} else if member.Type == gjson.Null {
		s.replace(member, value)
	}
}

// removeHook takes out every handler of a hook, and whatever that leaves
// empty. It reports whether another tool's hook moved, and so lost an
// approval that is tied to its place.
func (s *settings) removeHook(hook hookAt, program string) (moved bool) {
	for {
		found := s.handlers(hook, program)
		if len(found) == 0 {
			return moved
		}
		h := found[len(found)-1]
		group := h.entry.member("hooks")
		if len(group.children()) > 1 {
			moved = moved || s.host.trustsByPos && !isLast(group, h.jsonNode)
			s.remove(group, h.jsonNode)
		} else if s.host.trustsByPos && !isLast(s.entries(hook), h.entry) {
			s.remove(group, h.jsonNode) // the empty group holds the later ones in place
		} else {
			s.removeEntry(hook, h.entry)
		}
	}
}

func (s *settings) removeEntry(hook hookAt, entry jsonNode) {
	s.remove(s.entries(hook), entry)
	if len(s.entries(hook).children()) == 0 {
		s.remove(s.hooks(), s.entries(hook))
	}
	if len(s.hooks().children()) == 0 {
		s.remove(s.root(), s.hooks())
	}
}

func isLast(parent, child jsonNode) bool {
	return !slices.ContainsFunc(parent.children(), func(n jsonNode) bool { return n.start > child.start })
}
