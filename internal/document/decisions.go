package document

import (
	"strings"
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

// listedRulings returns the entries of Settled Rulings.
func (d *Document) listedRulings() []string {
	return listItems(d.prose(SettledRulings), false)
}

// Rulings returns all that a successor inherits from the text: the listed
// rulings, then the operator's decisions.
func (d *Document) Rulings() []string {
	rulings := d.listedRulings()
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

func cutAttribution(item string) (Attribution, string) {
	if tag, text, closed := strings.Cut(item, "]"); closed && strings.HasPrefix(tag, "[") {
		if who := Attribution(strings.ToLower(strings.TrimSpace(tag[1:]))); who == OperatorRuled || who == AgentChose {
			return who, strings.TrimSpace(text)
		}
	}
	return Unattributed, item
}
