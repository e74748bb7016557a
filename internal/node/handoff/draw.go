package handoff

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/base/base/internal/text/plain"
)

// Tree draws each chain from its root down. A lone successor stays in its
// parent's column, so a long chain does not run off the screen. A merge hangs
// from its latest parent and names the others.
func (h History) Tree(now time.Time) string {
	tree := &tree{History: h, now: now, children: make([][]int, len(h)), hangsFrom: make([]string, len(h))}
	var roots []int
	drawn := make(map[string]int, len(h))
	for i, link := range h {
		latest := -1
		for _, slug := range link.ContinuesFrom {
			if at, ok := drawn[slug]; ok {
				latest = max(latest, at)
			}
		}
		if drawn[link.Slug] = i; latest < 0 {
			roots = append(roots, i)
		} else {
			tree.children[latest], tree.hangsFrom[i] = append(tree.children[latest], i), h[latest].Slug
		}
	}
	for i, root := range roots {
		if i > 0 {
			tree.text.WriteString("\n")
		}
		tree.draw(root, "", "")
	}
	return tree.text.String()
}

type tree struct {
	History
	now       time.Time
	children  [][]int
	hangsFrom []string
	text      strings.Builder
}

func (t *tree) draw(at int, lead, indent string) {
	for {
		t.describe(at, lead, indent)
		if len(t.children[at]) != 1 {
			break
		}
		t.text.WriteString(indent + "│\n")
		at, lead = t.children[at][0], indent
	}
	for i, child := range t.children[at] {
		if i < len(t.children[at])-1 {
			t.draw(child, indent+"├─", indent+"│ ")
		} else {
			t.draw(child, indent+"└─", indent+"  ")
		}
	}
}

func (t *tree) describe(at int, lead, indent string) {
	link := t.History[at]
	facts := []string{string(link.Status), plain.Age(link.CreatedAt, t.now), plain.Date(link.CreatedAt)}
	if link.Kind == Fork && len(link.ContinuesFrom)+len(t.children[at]) > 0 {
		facts = append(facts, "now a fork")
	}
	if link.Lane != "" {
		facts = append(facts, "lane "+link.Lane)
	}
	for _, slug := range link.ContinuesFrom {
		if slug != t.hangsFrom[at] {
			facts = append(facts, "also continues "+slug)
		}
	}
	fmt.Fprintf(&t.text, "%s● %s\n", lead, plain.Line(link.Slug+" ("+strings.Join(facts, ", ")+")"))
	if len(t.children[at]) > 0 {
		indent += "│"
	} else {
		indent += " "
	}
	for _, old := range link.Replaced {
		fmt.Fprintf(&t.text, "%s replaced %s: %s\n", indent, old.ReplacedAt.Format(time.RFC3339), plain.Excerpt(cmp.Or(old.Text, old.Doc), 100))
	}
}

// Mermaid draws the chains as a flowchart, with arrows from parent to child.
func (h History) Mermaid() string {
	var text strings.Builder
	text.WriteString("flowchart TD\n")
	ids := make(map[string]int, len(h))
	for i, link := range h {
		ids[link.Slug] = i
		fmt.Fprintf(&text, "  h%d[\"%s (%s)\"]\n", i, mermaidText(link.Slug), link.Status)
	}
	for i, link := range h {
		for _, slug := range link.ContinuesFrom {
			fmt.Fprintf(&text, "  h%d --> h%d\n", ids[slug], i)
		}
	}
	return text.String()
}

// mermaidText writes as an entity whatever Mermaid could take for syntax or HTML.
func mermaidText(label string) string {
	var text strings.Builder
	for _, r := range plain.Line(label) {
		if r > unicode.MaxASCII || unicode.In(r, unicode.Letter, unicode.Digit) || strings.ContainsRune(" -_.", r) {
			text.WriteRune(r)
		} else {
			fmt.Fprintf(&text, "#%d;", r)
		}
	}
	return text.String()
}
