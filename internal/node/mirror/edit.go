package mirror

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/base/base/internal/node"
)

// The markers are Immune-Brain's, so that its files carry over.
const (
	startMarker = "<!-- GENERATED: immune-brain-handoff-state -->"
	endMarker   = "<!-- END GENERATED: immune-brain-handoff-state -->"
)

// section is a part of the file outside the markers that the mirror may write.
type section struct {
	name  string // in messages, and in its closer
	title string
}

var (
	successorSection  = section{"Successor decision", "Successor decision (non-authoritative mirror)"}
	compactionSection = section{"Compaction Handoff", "Compaction Handoff"}
)

// closer ends a section that the mirror wrote. It keeps text added below from
// being taken for part of it.
func (s section) closer() string { return "<!-- base: end of " + s.name + " -->" }

func (s section) headedBy(h heading) bool {
	return h.level == 2 && strings.EqualFold(h.title, s.title)
}

// content is what the mirror has to say, with "\n" line ends.
type content struct {
	state      string
	successor  string // "" removes the section, if the mirror wrote it
	compaction string // "" leaves the section as it is
}

// apply returns source with its generated parts brought up to date. Applying
// the same content to the result changes nothing.
func (c content) apply(source string) (string, error) {
	source, err := putBlock(source, c.state)
	if err != nil {
		return "", err
	}
	if c.successor == "" {
		source, err = dropSection(source, successorSection)
	} else {
		source, err = putSection(source, successorSection, c.successor)
	}
	if err == nil && c.compaction != "" {
		source, err = putSection(source, compactionSection, c.compaction)
	}
	return source, err
}

// overwrites returns the name of a section that apply would replace though the
// mirror did not write it, or "".
func (c content) overwrites(source string) string {
	if c.successor == "" && c.compaction == "" {
		return ""
	}
	source, err := putBlock(source, c.state)
	for _, part := range []struct {
		section
		body string
	}{{successorSection, c.successor}, {compactionSection, c.compaction}} {
		if err == nil && part.body != "" {
			if _, _, found, _ := locate(source, part.section); len(found) == 1 && !found[0].ours {
				return part.name
			}
		}
	}
	return ""
}

// block returns the generated block with its markers, or nil if there is none.
func (o *outline) block() (*span, error) {
	starts, ends := o.find(startMarker), o.find(endMarker)
	var fault string
	switch {
	case len(starts) == 0 && len(ends) == 0:
		return nil, nil
	case len(starts) > 1 || len(ends) > 1:
		fault = fmt.Sprintf("doubled markers: start marker %s, end marker %s", o.places(starts), o.places(ends))
	case len(ends) == 0:
		fault = "stray start marker " + o.places(starts) + ", with no end marker"
	case len(starts) == 0:
		fault = "stray end marker " + o.places(ends) + ", with no start marker"
	case ends[0].start < starts[0].start:
		fault = fmt.Sprintf("stray markers: the end marker %s comes before the start marker %s", o.places(ends), o.places(starts))
	default:
		return &span{starts[0].start, ends[0].end}, nil
	}
	return nil, node.BadMarkers.Errorf(node.Ref{}, "%s", fault)
}

// places words where spans start: "on line 3", "on lines 3, 9".
func (o *outline) places(spans []span) string {
	const listed = 20
	var numbers []string
	for _, s := range spans[:min(len(spans), listed)] {
		numbers = append(numbers, strconv.Itoa(strings.Count(o.prose[:s.start], "\n")+1))
	}
	switch {
	case len(spans) == 0:
		return "missing"
	case len(spans) == 1:
		return "on line " + numbers[0]
	case len(spans) > listed:
		numbers = append(numbers, fmt.Sprintf("and %d more", len(spans)-listed))
	}
	return "on lines " + strings.Join(numbers, ", ")
}

// replace puts text in place of a span, with the line ending that is used at model.
func (o *outline) replace(s span, text string, model int) string {
	return o.source[:s.start] + strings.ReplaceAll(text, "\n", o.lineEnding(model)) + o.source[s.end:]
}

// insertBelow puts text, between blank lines, below the line that ends at an offset.
func (o *outline) insertBelow(end int, text string) string {
	if end == len(o.source) || o.line(o.nextLine(end)) != "" {
		text += "\n"
	}
	return o.replace(span{end, end}, "\n\n"+text, end)
}

func putBlock(source, state string) (string, error) {
	o := outlineOf(source)
	text := startMarker + "\n" + state + "\n" + endMarker
	block, err := o.block()
	if err != nil {
		return "", err
	}
	if block != nil {
		return o.replace(*block, text, block.start), nil
	}
	for _, h := range o.headings {
		if h.level == 1 {
			return o.insertBelow(h.end, text), nil
		}
	}
	if o.bodyStart > 0 {
		return o.insertBelow(o.bodyStart, text), nil
	}
	if o.line(0) != "" {
		text += "\n"
	}
	return o.replace(span{}, text+"\n", 0), nil
}

// place is where a section stands, without its last line end.
type place struct {
	span
	ours bool // it ends with its closer
}

// sections finds those of a kind outside the block. One with no closer runs to
// the next heading of its level or above, or to the block.
func (o *outline) sections(s section, block span) (found []place) {
	for _, h := range o.headings {
		if !s.headedBy(h) || h.end > block.start && h.start < block.end {
			continue
		}
		end := o.headingAfter(h.start)
		if h.start < block.start {
			end = min(end, o.lineStart(block.start))
		}
		if i := strings.Index(o.prose[h.start:end], s.closer()); i >= 0 {
			found = append(found, place{span{h.start, h.start + i + len(s.closer())}, true})
		} else {
			found = append(found, place{span{h.start, h.start + len(strings.TrimRight(o.source[h.start:end], " \t\r\n"))}, false})
		}
	}
	return found
}

// locate is for a source that has its block.
func locate(source string, s section) (*outline, span, []place, error) {
	o := outlineOf(source)
	block, err := o.block()
	if block == nil {
		return nil, span{}, nil, errors.Join(errors.New("the text around the markers hides them; give each a line of its own"), err)
	}
	return o, *block, o.sections(s, *block), nil
}

func putSection(source string, s section, body string) (string, error) {
	o, block, found, err := locate(source, s)
	if err != nil {
		return "", err
	}
	text := "## " + s.title + "\n\n" + body + "\n" + s.closer()
	switch {
	case len(found) == 1:
		return o.replace(found[0].span, text, found[0].start), nil
	case len(found) > 1:
		var spans []span
		for _, p := range found {
			spans = append(spans, p.span)
		}
		return "", node.DoubledSection.Errorf(node.Ref{}, "doubled %s sections %s", s.name, o.places(spans))
	}
	end := len(strings.TrimSuffix(strings.TrimSuffix(source, "\n"), "\r"))
	appended := o.insertBelow(end, text)
	if _, _, found, err := locate(appended, s); err == nil && len(found) == 1 {
		return appended, nil
	}
	// The file ends inside a code fence or a comment, which would swallow it.
	return o.insertBelow(o.lineEnd(block.end), text), nil
}

// dropSection leaves a section that someone else wrote.
func dropSection(source string, s section) (string, error) {
	o, _, found, err := locate(source, s)
	if err != nil {
		return "", err
	}
	var kept strings.Builder
	copied := 0
	for _, p := range found {
		if !p.ours {
			continue
		}
		start, end := p.start, p.end
		if o.line(end) == "" {
			end = o.nextLine(end)
		}
		if above := o.lineStart(max(start-1, 0)); above >= copied && o.line(above) == "" && o.line(end) == "" {
			start = above // the blank line that came with it
		}
		kept.WriteString(source[copied:start])
		copied = end
	}
	return kept.String() + source[copied:], nil
}
