package secret

import (
	"crypto/rand"
	"strings"

	"go.yaml.in/yaml/v3"
)

// RedactYAML is [Redact] for a YAML document, where a bare [Mark] would open a
// list. A document that held a secret is laid out anew, with its comments.
// Text that is no YAML mapping is redacted as plain text.
func RedactYAML(text string) (redacted string, count int) {
	found := Find(text)
	if len(found) == 0 {
		return text, 0
	}
	word := "x" + rand.Text() // a string wherever it stands
	var doc yaml.Node
	if yaml.Unmarshal([]byte(replace(text, found, word)), &doc) == nil && len(doc.Content) == 1 && doc.Content[0].Kind == yaml.MappingNode {
		restoreMarks(&doc, word)
		var out strings.Builder
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		if encoder.Encode(&doc) == nil && encoder.Close() == nil {
			return out.String(), len(found)
		}
	}
	return replace(text, found, Mark), len(found)
}

func restoreMarks(n *yaml.Node, word string) {
	for _, text := range []*string{&n.Value, &n.HeadComment, &n.LineComment, &n.FootComment} {
		*text = strings.ReplaceAll(*text, word, Mark)
	}
	for _, child := range n.Content {
		restoreMarks(child, word)
	}
}
