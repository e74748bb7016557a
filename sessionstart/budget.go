package sessionstart

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// block is the lines of one ordinary signal, ready to show.
type block struct {
	*signal
	lines []string // the first few, each with its bullet and line end
	total int      // how many there are in all
	cut   int      // how many of lines have lost their end

	placed bool // its heading and count fit, whatever is shown
	shown  int
}

// text returns the block cut to its first n lines.
func (b *block) text(n int) string {
	return b.heading() + strings.Join(b.lines[:n], "") + b.footer(n)
}

func (b *block) heading() string { return "\n" + b.title + ":\n" }

func (b *block) footer(shown int) string {
	if shown == b.total {
		return ""
	}
	return fmt.Sprintf("%d more: `%s`\n", b.total-shown, b.list)
}

func (b *block) hash() string { return digest(b.text(len(b.lines))) }

// space measures text against the budget, in characters, and against the
// host's limit, in bytes.
type space struct{ chars, bytes int }

func spaceOf(text string) space { return space{utf8.RuneCountInString(text), len(text)} }

func (s space) plus(t space) space  { return space{s.chars + t.chars, s.bytes + t.bytes} }
func (s space) minus(t space) space { return space{s.chars - t.chars, s.bytes - t.bytes} }
func (s space) holds(t space) bool  { return t.chars <= s.chars && t.bytes <= s.bytes }

// linesWithin returns the most lines that fit, with the heading and the count.
func (b *block) linesWithin(room space) (most int) {
	used := spaceOf(b.heading())
	for i, line := range b.lines {
		if used = used.plus(spaceOf(line)); room.holds(used.plus(spaceOf(b.footer(i + 1)))) {
			most = i + 1
		}
	}
	return most
}

// share hands out room to blocks in the order given, and returns their text.
// A block that cannot be whole leaves up to half of what remains to those
// after it, so that one long list does not silence them for good.
func share(blocks []*block, room space) string {
	var text strings.Builder
	var wanted space
	for _, b := range blocks {
		wanted = wanted.plus(spaceOf(b.text(len(b.lines))))
	}
	for _, b := range blocks {
		wanted = wanted.minus(spaceOf(b.text(len(b.lines))))
		if b.shown = b.linesWithin(room); 0 < b.shown && b.shown < b.total {
			kept := space{min(wanted.chars, room.chars/2), min(wanted.bytes, room.bytes/2)}
			b.shown = max(1, b.linesWithin(room.minus(kept)))
		}
		if part := b.text(b.shown); room.holds(spaceOf(part)) {
			b.placed = true
			text.WriteString(part)
			room = room.minus(spaceOf(part))
		}
	}
	return text.String()
}
