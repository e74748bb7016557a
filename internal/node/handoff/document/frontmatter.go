package document

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers/ops"
)

// Mode says whether the author of a handoff left or carried on.
type Mode string

// The modes. Only a Checkpoint's author is still at work.
const (
	Create     Mode = "CREATE"
	Resume     Mode = "RESUME"
	Checkpoint Mode = "CHECKPOINT"
)

// Valid reports whether m is one of the three modes.
func (m Mode) Valid() bool {
	return m == Create || m == Resume || m == Checkpoint
}

// FrontMatter is the YAML at the head of a document.
type FrontMatter struct {
	Mode          Mode
	ADR, OBPI     string
	Branch        string
	Timestamp     time.Time
	Agent         string
	SessionID     string
	ContinuesFrom []string
	Commit        string // last_commit_sha
	Abandoned     bool   // records a lock given up, and needs no sections
}

var (
	adrForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ADR-(\d+\.\d+\.\d+(-[a-z0-9-]+)?|pool\.[a-z0-9-]+)$`)
	})
	obpiForm = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^OBPI-\d+\.\d+\.\d+-\d\d(-[a-z0-9-]+)?$`)
	})
)

// frontMatterLimit is far above real use, and bounds the YAML parser's work.
const frontMatterLimit = 64 << 10

// parseFrontMatter also returns where the body starts, and what is wrong.
func parseFrontMatter(text string) (front FrontMatter, bodyOffset int, faults []string) {
	source, bodyOffset, fault := cutFrontMatter(text)
	if fault != "" {
		return front, bodyOffset, []string{fault}
	}
	var root yaml.Node
	// The line end stands for the opening "---", so that errors count lines as the file does.
	if err := yaml.Unmarshal([]byte("\n"+source), &root); err != nil {
		return front, bodyOffset, []string{"invalid YAML: " + strings.TrimPrefix(err.Error(), "yaml: ")}
	}
	if len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		return front, bodyOffset, []string{"it must be a mapping of keys to values"}
	}
	seen, filled := map[string]bool{}, map[string]bool{}
	for pair := range slices.Chunk(root.Content[0].Content, 2) {
		key, value := pair[0].Value, pair[1]
		if seen[key] {
			faults = append(faults, key+" is given twice")
		} else if fault := front.set(key, value); fault != "" {
			faults = append(faults, fault)
		}
		seen[key], filled[key] = true, value.Tag != "!!null"
	}
	for _, key := range []string{"mode", "branch", "timestamp", "agent"} {
		if !filled[key] {
			faults = append(faults, key+" is required")
		}
	}
	return front, bodyOffset, faults
}

func cutFrontMatter(text string) (source string, bodyOffset int, fault string) {
	start, at := 0, 0
	for line := range strings.Lines(text) {
		isDelimiter := strings.TrimSpace(line) == "---"
		switch {
		case at == 0 && !isDelimiter:
			return "", 0, "missing: the first line must be ---"
		case at == 0:
			start = len(line)
		case isDelimiter && at > frontMatterLimit:
			return "", at + len(line), "it is longer than 64 KiB"
		case isDelimiter:
			return text[start:at], at + len(line), ""
		}
		at += len(line)
	}
	if text == "" {
		return "", 0, "missing: the file is empty"
	}
	return "", 0, "no line of --- closes it"
}

// set takes in one key, and returns what is wrong with it, if anything.
func (f *FrontMatter) set(key string, value *yaml.Node) (fault string) {
	if value.Alias != nil {
		value = value.Alias
	}
	text := value.Value
	var valid bool
	var form string
	switch key {
	case "continues_from":
		return f.setParents(value)
	case "mode":
		f.Mode, valid, form = Mode(text), Mode(text).Valid(), "CREATE, RESUME or CHECKPOINT"
	case "adr_id":
		f.ADR, valid, form = optional(value), adrForm().MatchString(text), "like ADR-1.2.3"
	case "obpi_id":
		f.OBPI, valid, form = optional(value), obpiForm().MatchString(text), "like OBPI-1.2.3-04"
	case "timestamp":
		f.Timestamp, valid = parseTimestamp(text)
		form = "an ISO 8601 time"
	case "abandoned":
		valid, form = value.Decode(&f.Abandoned) == nil, "true or false"
	default:
		field := f.textField(key)
		if field == nil {
			return "unknown key " + quoted(key)
		}
		*field, valid, form = optional(value), value.Kind == yaml.ScalarNode, "text"
	}
	switch {
	case valid || value.Tag == "!!null":
		return ""
	case value.Kind != yaml.ScalarNode:
		return fmt.Sprintf("%s must be %s, not a list or a mapping", key, form)
	default:
		return fmt.Sprintf("%s must be %s, not %s", key, form, quoted(text))
	}
}

// textField returns where a free-text key is kept, or nil for an unknown key.
func (f *FrontMatter) textField(key string) *string {
	switch key {
	case "branch":
		return &f.Branch
	case "agent":
		return &f.Agent
	case "session_id":
		return &f.SessionID
	case "last_commit_sha":
		return &f.Commit
	case "last_lock_event_timestamp", "category", "abandoned_by", "abandoned_at", "previous_agent", "reason":
		return new(string) // allowed, and of no use here
	}
	return nil
}

func (f *FrontMatter) setParents(value *yaml.Node) (fault string) {
	entries := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		entries = value.Content
	}
	for _, entry := range entries {
		if entry.Kind != yaml.ScalarNode {
			return "continues_from must be text or a list of texts"
		}
		if ref := strings.TrimSpace(optional(entry)); ref != "" {
			f.ContinuesFrom = append(f.ContinuesFrom, ref)
		}
	}
	return ""
}

// parseTimestamp reads a time with no offset as UTC.
func parseTimestamp(text string) (time.Time, bool) {
	if t, ok := ops.ParseTime(text + "Z"); ok {
		return t, true
	}
	return ops.ParseTime(text)
}

func optional(value *yaml.Node) string {
	if value.Tag == "!!null" {
		return ""
	}
	return value.Value
}

// quoted shows a user's text in a violation.
func quoted(text string) string {
	return "'" + plain.Excerpt(text, 80) + "'"
}

// render writes the keys in gzkit's order and shapes, so that its reader takes them.
func (f *FrontMatter) render() string {
	adr := "null"
	if f.ADR != "" {
		adr = yamlText(f.ADR)
	}
	text := fmt.Sprintf("---\nmode: %s\nadr_id: %s\nbranch: %s\ntimestamp: '%s'\nagent: %s\n",
		yamlText(string(f.Mode)), adr, yamlText(f.Branch), f.Timestamp.UTC().Format(time.RFC3339), yamlText(f.Agent))
	if f.OBPI != "" {
		text += "obpi_id: " + yamlText(f.OBPI) + "\n"
	}
	if f.SessionID != "" {
		text += "session_id: " + yamlText(f.SessionID) + "\n"
	}
	if len(f.ContinuesFrom) == 1 {
		text += "continues_from: " + yamlText(f.ContinuesFrom[0]) + "\n"
	} else if len(f.ContinuesFrom) > 1 {
		text += "continues_from:\n"
		for _, ref := range f.ContinuesFrom {
			text += "- " + yamlText(ref) + "\n"
		}
	}
	return text + "---\n"
}

// yamlText writes a string on one line, quoted wherever YAML 1.1 or 1.2 would
// read it as something else.
func yamlText(text string) string {
	encoded, err := yaml.Marshal(text)
	line := strings.TrimSuffix(string(encoded), "\n")
	if err != nil || plain.HasControl(text) || strings.Contains(line, "\n") {
		return strconv.Quote(text)
	}
	return line
}
