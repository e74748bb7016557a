package document

import (
	"fmt"
	"strings"

	"github.com/base/base/internal/text/markdown"
	"github.com/base/base/internal/text/secret"
)

// masked overwrites secrets, keeping every offset, so that no later check can quote one.
func masked(text string, secrets []secret.Match) string {
	masked := []byte(text)
	for _, s := range secrets {
		markdown.Overwrite(masked[s.Start:s.End], 'x')
	}
	return string(masked)
}

func (d *Document) describeSecrets(secrets []secret.Match) []string {
	const described = 20
	var violations []string
	for i, s := range secrets {
		if i == described {
			return append(violations, fmt.Sprintf("Potential secret found: %d more", len(secrets)-i))
		}
		line := 1 + strings.Count(d.source[:s.Start], "\n")
		violations = append(violations, fmt.Sprintf("Potential secret found: %s in %s (line %d)", s.Form, d.sectionAt(s.Start), line))
	}
	return violations
}
