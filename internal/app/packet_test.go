package app

import (
	"errors"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/base/base/graph"
)

// openEmpty returns an App outside any workspace, with an empty home.
func openEmpty(t *testing.T) *App {
	t.Helper()
	a, err := Open(Caller{BaseHome: t.TempDir(), Dir: t.TempDir(), Now: time.Now})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close(t.Context()) })
	return a
}

func restored(t *testing.T, a *App) (text string) {
	t.Helper()
	if err := a.RestorePacket(t.Context(), func(delivered string) error { text = delivered; return nil }); err != nil {
		t.Fatal(err)
	}
	return text
}

func TestTooManyWordsAreRefused(t *testing.T) {
	a := openEmpty(t)
	if _, err := a.WritePacket(t.Context(), NewPacket{Summary: "kept"}); err != nil {
		t.Fatal(err)
	}
	_, err := a.WritePacket(t.Context(), NewPacket{Summary: "short", Dont: []string{strings.Repeat("x", 8<<10), "y"}})
	if hint := Hint(err); !strings.HasSuffix(hint, "from the 2 --dont entries (8193 bytes) or --summary (5 bytes)") {
		t.Errorf("got %v, with the hint %q", err, hint)
	}
	if p, err := a.ShowPacket(t.Context(), PacketShowing{}); err != nil || p.Value.Summary != "kept" {
		t.Errorf("got %v, %v; want the earlier packet", p, err)
	}
}

func TestRestoreWhileAnotherHoldsTheLock(t *testing.T) {
	a := openEmpty(t)
	restoreLocked := func() (text string) {
		rival, err := Open(a.Caller)
		if err == nil {
			defer rival.Close(t.Context())
			err = rival.Tiers.Global.Update(t.Context(), func(*graph.Tx) error { text = restored(t, a); return nil })
		}
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	if text := restoreLocked(); text != "" {
		t.Errorf("with no packet, got %q", text)
	}
	if _, err := a.WritePacket(t.Context(), NewPacket{Summary: "waiting"}); err != nil {
		t.Fatal(err)
	}
	if text := restoreLocked(); !strings.Contains(text, "not restored") || strings.Contains(text, "Summary") {
		t.Errorf("got %q, want an explanation", text)
	}
	if text := restored(t, a); !strings.Contains(text, "Summary: waiting") {
		t.Errorf("afterwards, got %q", text)
	}
}

func TestAPacketThatWasNotDeliveredStaysPending(t *testing.T) {
	a := openEmpty(t)
	if _, err := a.WritePacket(t.Context(), NewPacket{Summary: "waiting"}); err != nil {
		t.Fatal(err)
	}
	if err := a.RestorePacket(t.Context(), func(string) error { return syscall.EPIPE }); !errors.Is(err, syscall.EPIPE) {
		t.Errorf("the hook got %v", err)
	}
	if _, err := a.ShowPacket(t.Context(), PacketShowing{Deliver: func(Answer) error { return syscall.ENOSPC }}); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("show got %v", err)
	}
	if text := restored(t, a); !strings.Contains(text, "Summary: waiting") {
		t.Errorf("afterwards, got %q", text)
	}
}
