package document

import (
	"regexp"
	"strings"
	"sync"

	"github.com/base/base/internal/text/plain"
)

var inlineNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([.;:])\s+\d{1,2}\.\s+(\S)`)
})

// Steps returns the entries of Immediate Next Steps. "1. A. 2. B." is two.
func (d *Document) Steps() []string {
	at, _ := d.section(NextSteps)
	return d.steps(at)
}

func (d *Document) steps(at span) []string {
	var all []string
	items, _ := d.list(at, false)
	for _, item := range items {
		all = append(all, strings.Split(inlineNumber().ReplaceAllString(item.text, "$1\n$2"), "\n")...)
	}
	return all
}

// FirstStep returns what to do first, on one line, or "". In a document that is
// not in the format it looks under a heading or a label such as "Next steps".
func (d *Document) FirstStep() string {
	const longest = 300
	at, _ := d.section(NextSteps)
	if at.start == at.end {
		at = d.afterNextLabel()
	}
	for _, step := range d.steps(at) {
		if !strings.HasPrefix(strings.ToLower(step), "[x]") {
			return plain.Excerpt(strings.TrimPrefix(step, "[ ]"), longest)
		}
	}
	paragraph, _, _ := strings.Cut(strings.TrimSpace(at.of(d.body.prose)), "\n\n")
	firstLine, _, _ := strings.Cut(paragraph, "\n")
	if _, marked := cutMarker(paragraph); marked || isFence(firstLine) {
		return ""
	}
	return plain.Excerpt(paragraph, longest)
}

var nextLabel = sync.OnceValue(func() *regexp.Regexp {
	const label = `(?:immediate |what'?s |what is |up )?next(?: steps?| actions?| up| session)?`
	return regexp.MustCompile(`(?im)^(?:#+ +(?:\d+\. |[^\w\n]+)?` + label + `(?:[ :?].*)?$|[-*_ ]*` + label + `[*_]*(?::[*_]*|$(?:\n[-=]+$)?))`)
})

// afterNextLabel returns the part from such a label up to the next heading.
func (d *Document) afterNextLabel() span {
	label := nextLabel().FindStringIndex(d.body.prose)
	if label == nil {
		return span{}
	}
	at := span{label[1], len(d.body.prose)}
	for _, h := range d.body.headings {
		if h.start < at.start {
			continue
		}
		if strings.TrimSpace(d.body.prose[at.start:h.start]) != "" || h.startsSection {
			at.end = h.start
			break
		}
		at.start = h.end // a subheading that opens the part
	}
	if sameLine, _, _ := strings.Cut(at.of(d.body.prose), "\n"); at.start == label[1] && strings.TrimSpace(sameLine) != "" {
		at.end = at.start + len(sameLine)
	}
	return at
}
