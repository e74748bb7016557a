package document

import (
	"regexp"
	"strings"
	"sync"

	"github.com/base/base/internal/plain"
)

// Attribution says who made a decision.
type Attribution string

// The attributions. Only an OperatorRuled decision becomes a ruling.
const (
	OperatorRuled Attribution = "operator-ruled"
	AgentChose    Attribution = "agent-chose"
	Unattributed  Attribution = "unattributed"
)

// Decision is one entry of Decisions Made, without its tag.
type Decision struct {
	Text        string      `json:"text"`
	Attribution Attribution `json:"attribution"`
	IsSettled   bool        `json:"is_settled"`
}

// Decisions returns the entries of Decisions Made.
func (d *Document) Decisions() []Decision {
	var decisions []Decision
	for _, item := range listItems(d.prose(Decisions), false) {
		if who, text := cutAttribution(item); text != "" {
			decisions = append(decisions, Decision{text, who, who == OperatorRuled})
		}
	}
	return decisions
}

// ListedRulings returns the entries of Settled Rulings.
func (d *Document) ListedRulings() []string {
	return listItems(d.prose(SettledRulings), false)
}

// Rulings returns all that a successor inherits from the text: the listed
// rulings, then the operator's decisions.
func (d *Document) Rulings() []string {
	rulings := d.ListedRulings()
	for _, decision := range d.Decisions() {
		if decision.IsSettled {
			rulings = append(rulings, decision.Text)
		}
	}
	return rulings
}

// SplitRulings reads text as rulings, one a line, without list markers or tags.
func SplitRulings(text string) []string {
	var rulings []string
	for line := range strings.Lines(text) {
		line, _ = cutMarker(line)
		if _, ruling := cutAttribution(line); ruling != "" {
			rulings = append(rulings, ruling)
		}
	}
	return rulings
}

var inlineNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([.;:])\s+\d{1,2}\.\s+(\S)`)
})

// Steps returns the entries of Immediate Next Steps. "1. A. 2. B." is two.
func (d *Document) Steps() []string {
	return steps(d.prose(NextSteps))
}

func steps(prose string) []string {
	var all []string
	for _, item := range listItems(prose, true) {
		all = append(all, strings.Split(inlineNumber().ReplaceAllString(item, "$1\n$2"), "\n")...)
	}
	return all
}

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

func isFence(text string) bool {
	return strings.HasPrefix(text, "~~~") || strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`")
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

func cutAttribution(item string) (Attribution, string) {
	if tag, text, closed := strings.Cut(item, "]"); closed && strings.HasPrefix(tag, "[") {
		if who := Attribution(strings.ToLower(strings.TrimSpace(tag[1:]))); who == OperatorRuled || who == AgentChose {
			return who, strings.TrimSpace(text)
		}
	}
	return Unattributed, item
}

// FirstStep returns what to do first, on one line, or "". In a document that is
// not in the format it looks under a heading or a label such as "Next steps".
func (d *Document) FirstStep() string {
	const longest = 300
	prose := d.prose(NextSteps)
	if prose == "" {
		prose = d.afterNextLabel()
	}
	for _, step := range steps(prose) {
		if !strings.HasPrefix(strings.ToLower(step), "[x]") {
			return plain.Clip(plain.Line(strings.TrimPrefix(step, "[ ]")), longest)
		}
	}
	paragraph, _, _ := strings.Cut(strings.TrimSpace(prose), "\n\n")
	if _, marked := cutMarker(paragraph); marked || isFence(paragraph) {
		return ""
	}
	return plain.Clip(plain.Line(paragraph), longest)
}

var nextLabel = sync.OnceValue(func() *regexp.Regexp {
	const label = `(?:immediate |what'?s |what is |up )?next(?: steps?| actions?| up| session)?`
	return regexp.MustCompile(`(?im)^(?:#+ +(?:\d+\. |[^\w\n]+)?` + label + `(?:[ :?].*)?$|[-*_ ]*` + label + `[*_]*(?::[*_]*|$(?:\n[-=]+$)?))`)
})

// afterNextLabel returns the text from such a label up to the next heading.
func (d *Document) afterNextLabel() string {
	label := nextLabel().FindStringIndex(d.body.prose)
	if label == nil {
		return ""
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
	text := at.of(d.body.prose)
	if sameLine, _, _ := strings.Cut(text, "\n"); at.start == label[1] && strings.TrimSpace(sameLine) != "" {
		return sameLine
	}
	return text
}
