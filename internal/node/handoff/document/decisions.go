package document

import (
	"regexp"
	"strings"
	"sync"

	"github.com/base/base/internal/text/secret"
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

// entryBreak comes before an entry that follows another's last sentence on its
// line, or follows a \n that a shell did not expand.
var entryBreak = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:[.;!?](\s+)|(\\n\s*))(?:[-*+]|\d+[.)])\s+(\[)\s*(?:operator-ruled|agent-chose)\s*\]`)
})

// splitEntries cuts an item at each such break outside code.
func splitEntries(text string) (entries []string) {
	if !strings.Contains(strings.TrimPrefix(text, "["), "[") { // most have no second tag, and need no parse
		return []string{text}
	}
	start := 0
	for _, m := range entryBreak().FindAllStringSubmatchIndex(viewsOf(text).words, -1) {
		entries, start = append(entries, text[start:max(m[2], m[4])]), m[6]
	}
	return append(entries, text[start:])
}

// Decisions returns the entries of Decisions Made.
func (d *Document) Decisions() []Decision {
	items, _ := d.listIn(Decisions)
	var decisions []Decision
	for len(items) > 0 {
		var whole string
		whole, items = cutDecision(items)
		for _, entry := range splitEntries(whole) {
			if who, text := cutAttribution(entry); text != "" {
				decisions = append(decisions, Decision{text, who, who == OperatorRuled})
			}
		}
	}
	return decisions
}

// cutDecision takes the first item. An attributed one that ends in a colon comes
// with what that introduces: its code, and the untagged items nested in it.
func cutDecision(items []item) (text string, rest []item) {
	first, rest := items[0], items[1:]
	if !isAttributed(first.text) || !strings.HasSuffix(first.text, ":") {
		return first.text, rest
	}
	var parts []string
	for _, line := range first.code {
		parts = append(parts, "`"+line+"`")
	}
	for ; len(rest) > 0 && rest[0].indent > first.indent && !isAttributed(rest[0].text); rest = rest[1:] {
		parts = append(parts, rest[0].text)
	}
	return strings.TrimSpace(first.text + " " + strings.Join(parts, "; ")), rest
}

// MisplacedTags returns the decisions that hold the operator's tag but do not
// start with it, as when it is in bold. They are not rulings.
func (d *Document) MisplacedTags() (texts []string) {
	hasTag := func(text string) bool { return strings.Contains(strings.ToLower(text), "["+string(OperatorRuled)+"]") }
	for _, decision := range d.Decisions() {
		if !decision.IsSettled && hasTag(decision.Text) && hasTag(viewsOf(decision.Text).words) {
			texts = append(texts, secret.Hide(decision.Text))
		}
	}
	return texts
}

// Rulings returns all that a successor inherits from the text: the listed
// rulings, then the operator's decisions.
func (d *Document) Rulings() []string {
	rulings := d.itemsOf(SettledRulings)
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

func isAttributed(item string) bool {
	who, _ := cutAttribution(item)
	return who != Unattributed
}

func cutAttribution(item string) (Attribution, string) {
	if tag, text, closed := strings.Cut(item, "]"); closed && strings.HasPrefix(tag, "[") {
		if who := Attribution(strings.ToLower(strings.TrimSpace(tag[1:]))); who == OperatorRuled || who == AgentChose {
			return who, strings.TrimSpace(strings.TrimPrefix(text, ":"))
		}
	}
	return Unattributed, item
}
