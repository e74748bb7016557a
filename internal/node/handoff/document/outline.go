package document

import (
	"slices"
	"strings"

	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers/ops"
)

// Part is a section of a document, or with no heading what comes before the first.
type Part struct {
	Heading Section
	Text    string
}

// Parts returns all that a reader sees of the document's body, section by section.
func (d *Document) Parts() []Part {
	parts, start := []Part{{}}, 0
	finish := func(end int) { parts[len(parts)-1].Text = trimBlankLines(d.body.visible[start:end]) }
	for _, h := range d.body.headings {
		if h.startsSection {
			finish(h.start)
			parts, start = append(parts, Part{Heading: Section(h.title)}), h.end
		}
	}
	finish(len(d.body.visible))
	return parts
}

// Title says in a line what the document is about: the start of its summary, else
// a first heading that says more than "Handoff", else the words that open it.
func (d *Document) Title() string {
	const longest = 200
	if summary := firstParagraph(d.prose(Summary)); summary != "" {
		return plain.Excerpt(summary, longest)
	}
	body, start := d.body.prose, 0
	for _, h := range append(slices.Clone(d.body.headings), heading{span: span{len(body), len(body)}}) {
		if words := firstParagraph(body[start:h.start]); words != "" {
			if strings.Contains(words, string(OperatorRuled)) { // a ruling is for its own project's sessions
				return ""
			}
			return plain.Excerpt(words, longest)
		}
		switch {
		case isGeneric(h.title):
			start = h.end
		case start == 0 && !h.startsSection && !strings.HasPrefix(strings.ToLower(h.title), "next"):
			return plain.Excerpt(h.title, longest)
		default:
			return ""
		}
	}
	return ""
}

// isGeneric reports whether a heading could open any handoff.
func isGeneric(title string) bool {
	generic := strings.Fields("handoff hand off md session notes summary status context current state goal overview")
	return !slices.ContainsFunc(strings.Split(ops.Slugify(title), "-"), func(word string) bool { return !slices.Contains(generic, word) })
}

// firstParagraph returns the first lines of a text up to a blank one or the next item of a list.
func firstParagraph(text string) string {
	var kept []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		words := strings.TrimLeft(line, "-*+>=_ ")
		if len(kept) > 0 && (words != line || line == "") || len(kept) == 5 {
			break
		} else if words != "" {
			kept = append(kept, strings.TrimPrefix(strings.TrimPrefix(line, "- "), "* "))
		}
	}
	return strings.Join(kept, " ")
}
