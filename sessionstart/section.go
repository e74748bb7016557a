package sessionstart

import (
	"fmt"
	"strings"
)

// item is one open loop.
type item struct {
	name   string
	detail func() string // a whole line; it may look at the disk, so it is asked for only when there may be room
}

// kind is the wording for one kind of open loop.
type kind struct {
	counted string // "open handoff"
	title   string
	order   string
	help    string
	list    string // the command that lists them
}

// section is the loops of one kind, and how much is shown of them: the first
// few in detail, the next by name, and the rest as a count.
type section struct {
	kind
	items []item

	terse   bool // without the help
	details []string
	named   int // items[len(details):named] are shown by name
	bytes   int // taken by details and names
}

const (
	bullet    = "- "
	separator = ", "
)

func (s *section) heading() string {
	if s.terse {
		return "\n" + s.title + ":\n"
	}
	return "\n" + s.title + ", " + s.order + ":\n"
}

func (s *section) footer() string {
	var text string
	if rest := len(s.items) - s.named; rest > 0 {
		text = fmt.Sprintf("%d more: `%s`\n", rest, s.list)
	}
	if !s.terse {
		text += s.help + "\n"
	}
	return text
}

// size is len(s.text()), at a cost that does not depend on the items.
func (s *section) size() int {
	if len(s.items) == 0 {
		return 0
	}
	size := len(s.heading()) + s.bytes + len(s.footer())
	if s.named > len(s.details) {
		size += len(bullet) - len(separator) + len("\n")
	}
	return size
}

func (s *section) text() string {
	if len(s.items) == 0 {
		return ""
	}
	var names []string
	for _, it := range s.items[len(s.details):s.named] {
		names = append(names, it.name)
	}
	text := s.heading() + strings.Join(s.details, "")
	if len(names) > 0 {
		text += bullet + strings.Join(names, separator) + "\n"
	}
	return text + s.footer()
}

// addName names the next item that was only counted.
func (s *section) addName() {
	s.bytes += len(s.items[s.named].name) + len(separator)
	s.named++
}

// addDetail gives a line of its own to the next item that was only named.
func (s *section) addDetail() {
	it := s.items[len(s.details)]
	line := bullet + it.detail() + "\n"
	s.bytes += len(line) - len(it.name) - len(separator)
	s.details = append(s.details, line)
}

// addDetails gives lines of their own to the first n items, and reports whether there was room.
func (s *section) addDetails(n int, room *int) bool {
	for len(s.details) < min(n, len(s.items)) {
		if len(s.details) == s.named || !s.grow(s.addDetail, room) {
			return false
		}
	}
	return true
}

// grow makes a change if it adds no more than room, and takes that from room.
func (s *section) grow(change func(), room *int) bool {
	before := *s
	change()
	added := s.size() - before.size()
	if added > *room {
		*s = before
		return false
	}
	*room -= added
	return true
}
