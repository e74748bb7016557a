package document

import (
	"slices"
	"strings"

	"github.com/base/base/internal/text/markdown"
)

// item is one entry of a list.
type item struct {
	text   string // on one line
	indent int
	code   []string // the fenced lines below it
}

// list reads a part of the body as a list, in which nested items count as
// siblings. An indented line continues an item. So does a line right below it,
// unless strict is set and the item has ended its sentence. The rest is the prose
// and code that no item's text holds, as written.
func (d *Document) list(at span, strict bool) (items []item, rest string) {
	var lines [][]string // of each item
	var others strings.Builder
	open, adjacent, offset := false, false, at.start
	for line := range strings.Lines(at.of(d.body.prose)) {
		written := d.body.visible[offset : offset+len(line)]
		offset += len(line)
		text, marked := cutMarker(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		lazy := adjacent && line[0] != '#' && (!strict || !endsSentence(lines[len(lines)-1]))
		switch {
		case marked:
			items, lines, open, adjacent = append(items, item{indent: indent}), append(lines, []string{text}), true, true
		case text == "" || isFence(text):
			adjacent = false
			others.WriteString(written)
			if code := strings.TrimSpace(written); open && text == "" && code != "" {
				items[len(items)-1].code = append(items[len(items)-1].code, code)
			}
		case open && (indent > 0 || lazy):
			lines[len(lines)-1] = append(lines[len(lines)-1], text)
		default:
			if open = false; line[0] != '#' {
				others.WriteString(written)
			}
		}
	}
	for i := range items {
		items[i].text = strings.TrimSpace(strings.Join(lines[i], " "))
	}
	return slices.DeleteFunc(items, func(i item) bool { return i.text == "" }), trimBlankLines(others.String())
}

func endsSentence(lines []string) bool {
	last := strings.TrimRight(lines[len(lines)-1], `"')*_”`)
	return last != "" && strings.ContainsAny(last[len(last)-1:], ".!?")
}

// listIn reads a section as a list. Where rulings are read it is strict, so that
// a remark below one does not become the operator's word.
func (d *Document) listIn(name Section) (items []item, rest string) {
	at, _ := d.section(name)
	return d.list(at, name == Decisions || name == SettledRulings)
}

// itemsOf returns the texts of a section's items.
func (d *Document) itemsOf(name Section) (texts []string) {
	items, _ := d.listIn(name)
	for _, item := range items {
		texts = append(texts, item.text)
	}
	return texts
}

// Unlisted returns what a section says outside the text of its list items.
func (d *Document) Unlisted(name Section) string {
	_, rest := d.listIn(name)
	return rest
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
