package search

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/base/base/internal/test/testenv"
)

type conversation struct {
	Parts     map[string]json.RawMessage `json:"conversation"`
	Questions []struct {
		Question string
		Evidence []string
	} `json:"qa"`
}

// sessions returns each session's turns, a line each after the speaker's name, by its number.
func (c conversation) sessions() map[string]string {
	texts := map[string]string{}
	for key, part := range c.Parts {
		var turns []struct{ Speaker, Text string }
		if number, ok := strings.CutPrefix(key, "session_"); ok && json.Unmarshal(part, &turns) == nil {
			for _, turn := range turns {
				texts[number] += turn.Speaker + ": " + turn.Text + "\n"
			}
		}
	}
	return texts
}

// fts5 returns the session that SQLite puts first for each question, asking for any of its words.
func (c conversation) fts5(s shop) []string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	var script strings.Builder
	script.WriteString("CREATE VIRTUAL TABLE s USING fts5(body, tokenize='porter');\n")
	for number, text := range c.sessions() {
		fmt.Fprintf(&script, "INSERT INTO s(rowid, body) VALUES (%s, %s);\n", number, quote(text))
	}
	word := regexp.MustCompile(`[\pL\pN]+`)
	for _, q := range c.Questions {
		anyWord := `"` + strings.Join(word.FindAllString(q.Question, -1), `" OR "`) + `"`
		fmt.Fprintf(&script, "SELECT coalesce((SELECT rowid FROM s WHERE s MATCH %s ORDER BY bm25(s) LIMIT 1), 0);\n", quote(anyWord))
	}
	sqlite := exec.CommandContext(s.Context(), "sqlite3", "-bail", "-init", os.DevNull, ":memory:")
	sqlite.Stdin = strings.NewReader(script.String())
	out, err := sqlite.Output()
	s.check(err)
	return strings.Fields(string(out))
}

func TestLoCoMoAgainstFTS5(t *testing.T) {
	data, err := os.ReadFile(filepath.Join(testenv.Shared(t, "corpus/locomo"), "first-five.json"))
	if _, missing := exec.LookPath("sqlite3"); missing != nil {
		t.Skip("needs sqlite3")
	}
	var conversations []conversation
	if err != nil || json.Unmarshal(data, &conversations) != nil {
		t.Fatalf("cannot read the conversations: %v", err)
	}
	session := regexp.MustCompile(`D:?\d+`)
	var asked, ours, theirs float64
	for _, c := range conversations {
		s := newShop(t)
		s.put(c.sessions())
		for i, first := range c.fts5(s) {
			evidence := session.FindAllString(strings.Join(c.Questions[i].Evidence, " "), -1)
			if len(evidence) == 0 {
				continue
			}
			if asked++; slices.Contains(evidence, "D"+first) {
				theirs++
			}
			if hits := s.hits(c.Questions[i].Question, 1); len(hits) > 0 && slices.Contains(evidence, "D"+hits[0].Slug) {
				ours++
			}
		}
	}
	t.Logf("an evidence session is first for %.1f%% of %.0f questions; with FTS5, for %.1f%%", 100*ours/asked, asked, 100*theirs/asked)
	if (ours-theirs)/asked < 0.08 {
		t.Error("that is less than 8 points ahead")
	}
}
