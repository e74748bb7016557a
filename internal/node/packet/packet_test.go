package packet

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/base/base/internal/tiers"
)

func service(t *testing.T) Service {
	t.Helper()
	set, err := tiers.Find(t.TempDir(), tiers.Home{Base: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = set.Close() })
	return Service{Tiers: set, Now: time.Now}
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
	if size := len(p.Body(strings.Repeat("w", 2*quotedChars))); size > 9_800 {
		t.Errorf("a host would cut its %d bytes", size)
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
	if won, err := s.Consume(t.Context(), old.Packet, func() error { return nil }); won || err != nil {
		t.Errorf("claim = %v, %v", won, err)
	}
	if state, err := s.Look(t.Context()); state.Pending.Summary != "new" {
		t.Errorf("got %+v, %v", state, err)
	}
}
