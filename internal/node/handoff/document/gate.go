package document

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/base/base/internal/text/secret"
)

// UnknownPath starts the violation for evidence that cannot be found.
const UnknownPath = "Referenced file not found: "

// Check is the gate. It returns every violation in text, none of which repeats a
// secret. The function known says whether a path cited as evidence exists; with
// nil, evidence is not checked.
func Check(text string, known func(path string) bool) []string {
	secrets := secret.Find(text)
	d := Parse(masked(text, secrets))

	var violations []string
	for _, fault := range d.frontFaults {
		violations = append(violations, "Frontmatter: "+fault)
	}
	violations = append(violations, d.placeholders()...)
	violations = append(violations, d.describeSecrets(secrets)...)
	if d.Front.Abandoned && len(d.frontFaults) == 0 {
		return violations
	}
	violations = append(violations, d.absentSections()...)
	violations = append(violations, d.unlistedDecisions()...)
	if known != nil {
		for _, path := range d.evidencePaths() {
			if isMissing(path, known) {
				violations = append(violations, UnknownPath+path)
			}
		}
	}
	return violations
}

func (d *Document) absentSections() []string {
	var missing, empty []string
	for _, name := range Required() {
		if _, found := d.section(name); !found {
			missing = append(missing, "Missing required section: "+string(name))
		} else if isEmpty(d.Text(name)) {
			empty = append(empty, "Empty required section: "+string(name))
		}
	}
	return append(missing, empty...)
}

// isEmpty is also true of bare markup: list markers, checkboxes, fences, rules,
// table borders and invisible characters.
func isEmpty(text string) bool {
	for line := range strings.Lines(strings.NewReplacer("&nbsp;", " ", "<br>", " ", "<br/>", " ").Replace(text)) {
		line, _ = cutMarker(line)
		if !isFence(line) && strings.ContainsFunc(line, isContent) {
			return false
		}
	}
	return true
}

func isContent(r rune) bool {
	return unicode.IsGraphic(r) && !unicode.IsSpace(r) && !strings.ContainsRune("-_*=#>|:[]`", r)
}

// withoutHeadings returns a section's text less its subheadings, which a template
// supplies.
func (d *Document) withoutHeadings(name Section) string {
	at, _ := d.section(name)
	var headings []span
	for _, h := range d.body.headings {
		if h.start >= at.start && h.end <= at.end && d.body.visible[h.start] == '#' {
			headings = append(headings, span{h.start - at.start, h.end - at.start})
		}
	}
	return strings.TrimSpace(blank(at.of(d.body.visible), headings))
}

// placeholders finds sections and items that hold nothing else. A sentence that
// mentions a TODO is content.
func (d *Document) placeholders() []string {
	var violations []string
	for _, name := range append(Required(), SettledRulings) {
		texts := d.itemsOf(name)
		if len(texts) == 0 {
			texts = []string{cmp.Or(d.withoutHeadings(name), d.Text(name))}
		}
		for _, text := range texts {
			labelsOthers := len(texts) > 1 && strings.HasSuffix(text, ":")
			if _, text = cutAttribution(text); isPlaceholder(text) && !labelsOthers || len(texts) == 1 && unfilled().MatchString(text) {
				violations = append(violations, fmt.Sprintf("Placeholder found: %s in %s", quoted(text), name))
			}
		}
	}
	return violations
}

// unfilled is a template's field or a shell's variable that nothing replaced. Among
// other items it may be meant.
var unfilled = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:<[\w -]+>|\{\{[\w .-]+\}\}|\$\{?[A-Z_]+\}?|\.+)$`)
})

func isPlaceholder(text string) bool {
	words := strings.FieldsFunc(strings.ToUpper(text), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number) })
	for _, word := range words {
		switch word {
		case "TBD", "TODO", "FIXME", "PLACEHOLDER", "XXX", "CHANGEME":
		default:
			return false
		}
	}
	bare := strings.Trim(text, " \t\n[]()<>*_`")
	return len(words) > 0 && !strings.Contains(text, "/") || strings.Trim(bare, ".…") == "" && len(bare) >= len("...")
}

// unlistedDecisions catches a tagged line that is no list item, whose ruling would be lost.
func (d *Document) unlistedDecisions() []string {
	var lines []string
	for line := range strings.Lines(d.prose(Decisions)) {
		if isAttributed(strings.TrimSpace(line)) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Attributed decision without a list marker (%d in %s): start %s with '- '", len(lines), Decisions, quoted(lines[0]))}
}
