package schema

import (
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Bounds on what a small text can be made to stand for.
const (
	maxDepth       = 64
	maxAliasValues = 10_000
	maxAliasBytes  = maxReport
)

// load parses YAML and expands its aliases. It returns no value when the
// faults leave nothing to check.
func load(source string) (*value, []Fault) {
	documents, err := parseDocuments(source)
	switch {
	case err != nil:
		return nil, []Fault{syntaxFault(source, err)}
	case len(documents) == 0:
		return nil, []Fault{{1, "the report is empty"}}
	}
	var e expander
	if len(documents) > 1 {
		e.faults = []Fault{{documents[1].Line, "a second YAML document starts here; a report is one"}}
	}
	root := e.expand(documents[0], 0, 0)
	if e.overflow != nil {
		return nil, []Fault{*e.overflow}
	}
	if root.kind != yaml.MappingNode {
		return nil, []Fault{{root.line, "a report must be a mapping of fields, not " + root.describe()}}
	}
	return root, e.faults
}

func parseDocuments(source string) (documents []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(source)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && document.Content[0].ShortTag() != nullTag {
			documents = append(documents, document.Content[0])
		}
	}
}

// syntaxFault finds the line of a syntax error, as the end of the shortest head
// of the text that fails in the same way. The library names the start of the
// enclosing list or mapping, or no line at all.
func syntaxFault(source string, err error) Fault {
	var ends []int
	end := 0
	for line := range strings.Lines(source) {
		end += len(line)
		ends = append(ends, end)
	}
	failure := func(head string) string {
		_, err := parseDocuments("\n" + head) // on its first line the library words errors differently
		return fmt.Sprint(err)
	}
	whole := failure(source)
	line := 1 + sort.Search(len(ends)-1, func(i int) bool { return failure(source[:ends[i]]) == whole })

	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if _, rest, ok := strings.Cut(problem, ": "); ok && strings.HasPrefix(problem, "line ") {
		problem = rest
	}
	return Fault{line, "invalid YAML: " + problem + "; " + advice(source[:ends[line-1]])}
}

// advice names a character that cannot be seen, if the last two lines of head have one.
func advice(head string) string {
	lines := strings.Split(strings.TrimSuffix(head, "\n"), "\n")
	for _, r := range strings.Join(lines[max(0, len(lines)-2):], "") {
		if r != ' ' && (unicode.IsSpace(r) || unicode.IsControl(r)) {
			return fmt.Sprintf("replace the invisible character %+q, here or on the line above", r)
		}
	}
	return "check the indent, and quote the whole of a value that has quotes or a colon, or inside { } or [ ] a question mark"
}

// expander turns the library's nodes into values, within the bounds.
type expander struct {
	faults                  []Fault
	overflow                *Fault
	aliasValues, aliasBytes int
}

// expand is given the line of the alias that led to n, or 0.
func (e *expander) expand(n *yaml.Node, depth, aliasLine int) *value {
	v := &value{kind: n.Kind, tag: n.ShortTag(), text: n.Value, line: n.Line}
	if aliasLine != 0 {
		v.line = aliasLine
		e.aliasValues++
		e.aliasBytes += len(n.Value)
	}
	switch {
	case e.overflow != nil:
	case e.aliasValues > maxAliasValues || e.aliasBytes > maxAliasBytes || depth > maxDepth && aliasLine != 0:
		e.overflow = &Fault{v.line, fmt.Sprintf("aliases expand too far: the limit is %d values and %d bytes; write the values out", maxAliasValues, maxAliasBytes)}
	case depth > maxDepth:
		e.overflow = &Fault{v.line, fmt.Sprintf("values are nested too deeply: the limit is %d levels", maxDepth)}
	case n.Kind == yaml.AliasNode:
		return e.expand(n.Alias, depth, v.line)
	default:
		for _, child := range n.Content {
			v.items = append(v.items, e.expand(child, depth+1, aliasLine))
		}
		if n.Kind == yaml.MappingNode {
			v.entries, v.items = e.pairUp(v.items), nil
		}
	}
	return v
}

// pairUp makes a mapping's entries from its keys and values, applying "<<".
func (e *expander) pairUp(parts []*value) (entries []entry) {
	var merged []*value
	seen := map[string]bool{}
	for i := 0; i+1 < len(parts); i += 2 {
		key, content := parts[i], parts[i+1]
		switch name := key.String(); {
		case key.tag == mergeTag:
			merged = append(append(merged, content), content.items...)
		case seen[name]:
			e.faults = append(e.faults, Fault{key.line, "the key " + quote(name) + " is repeated"})
		default:
			seen[name] = true
			entries = append(entries, entry{name, key.line, content})
		}
	}
	for _, mapping := range merged {
		for _, inherited := range mapping.entries {
			if !seen[inherited.key] {
				seen[inherited.key] = true
				entries = append(entries, inherited)
			}
		}
	}
	return entries
}
