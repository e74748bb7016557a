package packet

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

func service(t *testing.T) Service {
	t.Helper()
	t.Setenv("BASE_HOME", t.TempDir())
	set, err := tiers.Find(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = set.Close() })
	return Service{Tiers: set, Now: time.Now()}
}

func TestFilesShrinkAndWordsStay(t *testing.T) {
	words := Words{Summary: strings.Repeat("漢", 1500), Next: slices.Repeat([]string{"step"}, 40)}
	p := &Packet{Words: words, Created: time.Now()}
	for i := range 2000 {
		p.Files = append(p.Files, fmt.Sprintf("src/%04d.go", i))
	}
	if err := p.fit(); err != nil {
		t.Fatal(err)
	}
	fields := p.Fields()
	if size := p.Size(); size > maxBytes || size < maxBytes-30 {
		t.Errorf("size %d, want just within %d", size, maxBytes)
	}
	if last, want := fields.Files[len(p.Files)], fmt.Sprintf("... %d more changed files", 2000-len(p.Files)); last != want {
		t.Errorf("the list ends with %q, want %q", last, want)
	}
	if fields.Summary != words.Summary || len(fields.Next) != 40 {
		t.Error("the words were trimmed")
	}
	if size := len(p.delivered(time.Now(), strings.Repeat("w", 2*quotedChars))); size > 10_000 {
		t.Errorf("a host would cut its %d bytes", size)
	}
}

func TestTooManyWordsAreRefused(t *testing.T) {
	s := service(t)
	if _, err := s.Write(t.Context(), Words{Summary: "kept"}); err != nil {
		t.Fatal(err)
	}
	_, err := s.Write(t.Context(), Words{Summary: "short", Dont: []string{strings.Repeat("x", maxBytes), "y"}})
	if hint := plain.HintOf(err); !strings.HasSuffix(hint, "from the 2 --dont entries (8193 bytes) or --summary (5 bytes)") {
		t.Errorf("got %v, with the hint %q", err, hint)
	}
	if p, err := s.Take(t.Context()); err != nil || p.Summary != "kept" {
		t.Errorf("got %v, %v; want the earlier packet", p, err)
	}
}

func TestAReplacedPacketCannotBeClaimed(t *testing.T) {
	s := service(t)
	old, err := s.Write(t.Context(), Words{Summary: "old"})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.Write(t.Context(), Words{Summary: "new"}); err != nil {
		t.Fatal(err)
	}
	if won, err := s.claim(t.Context(), old.Packet); won || err != nil {
		t.Errorf("claim = %v, %v", won, err)
	}
	if text, err := s.Restore(t.Context()); !strings.Contains(text, "Summary: new") {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestRestoreWhileAnotherHoldsTheLock(t *testing.T) {
	s := service(t)
	restoreLocked := func() (text string) {
		rival, err := tiers.Find(s.Tiers.Dir)
		if err == nil {
			defer func() { _ = rival.Close() }()
			err = rival.Global.Update(t.Context(), func(*graph.Tx) (err error) {
				text, err = s.Restore(t.Context())
				return err
			})
		}
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	if text := restoreLocked(); text != "" {
		t.Errorf("with no packet, got %q", text)
	}
	if _, err := s.Write(t.Context(), Words{Summary: "waiting"}); err != nil {
		t.Fatal(err)
	}
	if text := restoreLocked(); !strings.Contains(text, "not restored") || strings.Contains(text, "Summary") {
		t.Errorf("got %q, want an explanation", text)
	}
	if text, err := s.Restore(t.Context()); !strings.Contains(text, "Summary: waiting") {
		t.Errorf("afterwards, got %q, %v", text, err)
	}
}
