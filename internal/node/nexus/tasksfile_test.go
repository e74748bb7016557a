package nexus

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/base/base/internal/node/task"
)

func TestEntriesGoAtTheEndOfActive(t *testing.T) {
	draft := task.Draft{Text: "Fix"}
	for name, c := range map[string]struct{ file, id, want string }{ // "@" is the entry
		"highest id anywhere":  {"## Active\n- [~] T-007  | x\n### Later\n\n\n## Archive\n- [x] T-041\n", "T-42", "## Active\n- [~] T-007  | x\n### Later\n@\n\n## Archive\n- [x] T-041\n"},
		"a longer summary":     {"## Active\n- [ ] T-1\n  summary: Fix it\n  deps: T-9", "T-2", "## Active\n- [ ] T-1\n  summary: Fix it\n  deps: T-9\n@"},
		"no blank line":        {"## active\n## Archive\n", "T-1", "## active\n@\n## Archive\n"},
		"only an archive":      {"# Tasks\n\n## Archive\n", "T-1", "# Tasks\n\n## Active\n@\n## Archive\n"},
		"a heading in a fence": {"```\n## Active\n```\n", "T-1", "```\n## Active\n```\n\n## Active\n@"},
		"BOM and CRLF":         {"\ufeff## Active\r\n\r\n## Archive\r\n", "T-1", "\ufeff## Active\r\n@\r\n## Archive\r\n"},
		"Latin-1":              {"## Active\ncaf\xe9\n", "T-1", "## Active\ncaf\xe9\n@"},
	} {
		entry := taskEntry(c.id, draft, time.Time{})
		if strings.Contains(c.file, "\r") {
			entry = strings.ReplaceAll(entry, "\n", "\r\n")
		}
		got, _, err := addTasks([]byte(c.file), []task.Draft{draft, draft}, time.Time{})
		if want := strings.Replace(c.want, "@", entry, 1); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestLongSummariesStayDistinct(t *testing.T) {
	long := strings.Repeat("é", summaryBytes)
	drafts := []task.Draft{{Text: long + "a"}, {Text: long + "b"}}
	file, ids, err := addTasks(nil, drafts, time.Time{})
	if err != nil || len(ids) != 2 || !utf8.Valid(file) {
		t.Fatalf("added %v, %v:\n%s", ids, err, file)
	}
	if _, ids, err = addTasks(file, drafts, time.Time{}); err != nil || len(ids) != 0 {
		t.Errorf("a repeat added %v, %v", ids, err)
	}
}
