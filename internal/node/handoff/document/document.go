// Package document reads, checks and writes the seven-section handoff document.
// It deals in text alone, with "\n" line ends: no store, no disk, no git.
//
// [Parse] reads any Markdown, however little of the format it follows. [Check]
// is the gate. [Render] writes a new document.
package document

// Section is the heading of one of the format's sections.
type Section string

// The sections. All but SettledRulings are required.
const (
	Summary        Section = "Current State Summary"
	Context        Section = "Important Context"
	Decisions      Section = "Decisions Made"
	NextSteps      Section = "Immediate Next Steps"
	Pending        Section = "Pending Work / Open Loops"
	Verification   Section = "Verification Checklist"
	Evidence       Section = "Evidence / Artifacts"
	SettledRulings Section = "Settled Rulings"
)

// Required returns the seven sections in the order they are written.
func Required() []Section {
	return []Section{Summary, Context, Decisions, NextSteps, Pending, Verification, Evidence}
}

// Document is a parsed document.
type Document struct {
	// Front holds whatever could be read of the front matter.
	Front FrontMatter

	source      string
	frontFaults []string
	bodyOffset  int
	body        *views
}

// Parse reads a document. It never fails: what is missing reads as empty.
func Parse(text string) *Document {
	d := &Document{source: text}
	d.Front, d.bodyOffset, d.frontFaults = parseFrontMatter(text)
	d.body = viewsOf(text[d.bodyOffset:])
	return d
}

// Structured reports whether the document follows the format closely enough to
// be summarised by section, as against being shown whole.
func (d *Document) Structured() bool {
	_, hasSteps := d.section(NextSteps)
	return d.Front.Mode != "" && hasSteps
}

// Text returns a section's text, or "" if there is no such section.
func (d *Document) Text(name Section) string {
	at, _ := d.section(name)
	return trimBlankLines(at.of(d.body.visible))
}

// section finds the body of the first section with a name.
func (d *Document) section(name Section) (at span, found bool) {
	for _, h := range d.body.headings {
		switch {
		case !h.startsSection:
		case found:
			at.end = h.start
			return at, true
		case h.title == string(name):
			at, found = span{h.end, len(d.body.visible)}, true
		}
	}
	return at, found
}

// sectionAt names the section that holds an offset of the whole text.
func (d *Document) sectionAt(offset int) string {
	if offset < d.bodyOffset {
		return "the front matter"
	}
	name := "the text"
	for _, h := range d.body.headings {
		if h.startsSection && h.end <= offset-d.bodyOffset {
			name = h.title
		}
	}
	return name
}

// prose returns a section without its code blocks and comments.
func (d *Document) prose(name Section) string {
	at, _ := d.section(name)
	return at.of(d.body.prose)
}
