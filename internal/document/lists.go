package document

import (
	"strings"

	"github.com/base/base/internal/textfile/markdown"
)

// listItems returns each list item on one line; nested ones count as siblings.
// An indented line continues an item, and if lazy so does any line right below it.
func listItems(prose string, lazy bool) []string {
	var items [][]string
	open, adjacent := false, false
	for line := range strings.Lines(prose) {
		text, marked := cutMarker(line)
		switch {
		case marked:
			items, open, adjacent = append(items, []string{text}), true, true
		case text == "" || isFence(text):
			adjacent = false
		case open && (line[0] == ' ' || line[0] == '\t' || lazy && adjacent && line[0] != '#'):
			items[len(items)-1] = append(items[len(items)-1], text)
		default:
			open = false
		}
	}
	var joined []string
	for _, lines := range items {
		if text := strings.TrimSpace(strings.Join(lines, " ")); text != "" {
			joined = append(joined, text)
		}
	}
	return joined
}

func isFence(line string) bool {
	marks, _ := markdown.CutFence(line)
	return marks != ""
}

// cutMarker trims a line and takes off its list marker, if it has one.
func cutMarker(line string) (text string, marked bool) {
	line = strings.TrimSpace(line)
	rest, markers := strings.TrimLeft(line, "0123456789"), ".)"
	if len(rest) == len(line) {
		markers = "-*+"
	}
	if rest == "" || !strings.Contains(markers, rest[:1]) || len(rest) > 1 && strings.TrimSpace(rest[1:]) == rest[1:] {
		return line, false
	}
	return strings.TrimSpace(rest[1:]), true
}
