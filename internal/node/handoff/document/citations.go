package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Citation is a mention of an issue (kind "GHI"), an "ADR" or an "OBPI".
type Citation struct {
	Kind       string `json:"kind"`
	Identifier string `json:"identifier"`
	Repo       string `json:"repo"` // set for another repository's issue
}

// Issue returns the number of the cited issue, if it is one of this repository's.
func (c Citation) Issue() (number string, ok bool) {
	return c.Identifier, c.Kind == "GHI" && c.Repo == ""
}

// settledMark follows the mention of a closed issue.
const settledMark = "[settled]"

var citationForm = sync.OnceValue(func() *regexp.Regexp {
	const (
		record = `\b(OBPI-\d+\.\d+\.\d+-\d+|ADR-\d+\.\d+\.\d+|ADR-pool\.[a-z0-9-]+)`
		// After these words a number counts things within a text.
		ordinal = `\b(?:Always|Never|Judgment|[Ii]nvariant|[Ii]tem|[Rr]ule|Negative|Positive|Decision|[Ss]tep|criterion|Signature|[Pp]riority|[Aa]ttempt|[Oo]ption)\s+#\d+`
		other   = `\w+://\S+|&#\d+;|\]\(#\d+`
	)
	return regexp.MustCompile(record + `|` + ordinal + `|` + other + `|((?:\w[\w.-]*/)?\w[\w.-]*)?#(\d+)\b`)
})

type mention struct {
	Citation
	end int
}

func mentions(text string) []mention {
	var found []mention
	for _, m := range citationForm().FindAllStringSubmatchIndex(text, -1) {
		group := func(n int) string {
			if m[2*n] < 0 {
				return ""
			}
			return text[m[2*n]:m[2*n+1]]
		}
		if record := group(1); record != "" {
			kind, _, _ := strings.Cut(record, "-")
			found = append(found, mention{Citation{Kind: kind, Identifier: record}, m[1]})
		} else if number := group(3); number != "" {
			repo := group(2)
			if slices.Contains([]string{"ghi", "gh", "pr", "issue"}, strings.ToLower(repo)) {
				repo = ""
			}
			found = append(found, mention{Citation{"GHI", number, repo}, m[1]})
		}
	}
	return found
}

// Citations returns what a text cites outside code, each once, in order.
func Citations(text string) []Citation {
	var citations []Citation
	seen := map[Citation]bool{}
	for _, m := range mentions(viewsOf(text).words) {
		if !seen[m.Citation] {
			seen[m.Citation] = true
			citations = append(citations, m.Citation)
		}
	}
	return citations
}

// MarkSettled puts "[settled]" after each mention of a closed issue that lacks
// it. Code is left as it is, since it may be run.
func MarkSettled(text string, closed func(number string) bool) string {
	var marked strings.Builder
	copied := 0
	for _, m := range mentions(viewsOf(text).words) {
		number, ours := m.Issue()
		if ours && !strings.HasPrefix(strings.TrimLeft(text[m.end:], " \t\n*_]"), settledMark) && closed(number) {
			end := afterLink(text, m.end)
			if !strings.HasPrefix(text[end:], " "+settledMark) {
				marked.WriteString(text[copied:end] + " " + settledMark)
				copied = end
			}
		}
	}
	return marked.String() + text[copied:]
}

// afterLink moves past "](url)", so that a mark does not land inside a link.
func afterLink(text string, at int) int {
	if strings.HasPrefix(text[at:], "](http") {
		if i := strings.IndexAny(text[at:], ") \n#"); i >= 0 && text[at+i] == ')' {
			return at + i + 1
		}
	}
	return at
}
