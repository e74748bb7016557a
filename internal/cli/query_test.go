package cli

import (
	"context"
	"io"
	"math"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// runEndlessQuery runs a query with far more results than a test could wait for.
func runEndlessQuery(ctx context.Context, t *testing.T, stdout writerFunc) (code int, stderr string) {
	t.Helper()
	text := "SELECT * {"
	for _, name := range "abcdefghijkl" {
		text += " VALUES ?" + string(name) + " { 0 1 2 3 4 5 6 7 8 9 }"
	}
	var complaints strings.Builder
	p, store := process{strings.NewReader(""), stdout, &complaints, time.Now, nil}, t.TempDir()
	if run(ctx, process{p.stdin, &strings.Builder{}, p.stderr, p.now, nil}, []string{"--store", store, "update", "CLEAR ALL"}) != exitDone {
		t.Fatal(complaints.String())
	}
	code = run(ctx, p, []string{"--store", store, "query", "--json", text + "}"})
	return code, complaints.String()
}

func TestQueryEndsQuietlyWhenItsReaderLeaves(t *testing.T) {
	code, stderr := runEndlessQuery(t.Context(), t, func([]byte) (int, error) { return 0, syscall.EPIPE })
	if code != exitDone || stderr != "" {
		t.Errorf("exit %d, with %q", code, stderr)
	}
}

func TestQueryReportsAFailedWrite(t *testing.T) {
	code, stderr := runEndlessQuery(t.Context(), t, func([]byte) (int, error) { return 0, syscall.ENOSPC })
	if code != exitFailed || !strings.Contains(stderr, syscall.ENOSPC.Error()) {
		t.Errorf("exit %d, with %q", code, stderr)
	}
}

func TestQueryStopsWhenInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	code, stderr := runEndlessQuery(ctx, t, func(p []byte) (int, error) {
		interrupt()
		return len(p), nil
	})
	if code != exitFailed || stderr != "base: interrupted\n" {
		t.Errorf("exit %d, with %q", code, stderr)
	}
}

func TestAStalledReaderDoesNotOutlastCtrlCOrTheTimeout(t *testing.T) {
	store := t.TempDir()
	runOn := func(ctx context.Context, stdout writerFunc, args ...string) (int, string) {
		var complaints strings.Builder
		code := run(ctx, process{strings.NewReader(""), stdout, &complaints, time.Now, nil}, append([]string{"--store", store}, args...))
		return code, complaints.String()
	}
	if code, stderr := runOn(t.Context(), io.Discard.Write, "update", "INSERT DATA { <urn:s> <urn:p> 1 }"); code != exitDone {
		t.Fatal(stderr)
	}
	stall := func([]byte) (int, error) {
		<-t.Context().Done()
		return 0, io.ErrClosedPipe
	}
	for _, args := range [][]string{{"export"}, {"query", "ASK {}"}, {"query", "DESCRIBE <urn:s>"}} {
		ctx, interrupt := context.WithCancel(t.Context())
		code, stderr := runOn(ctx, func(p []byte) (int, error) {
			interrupt()
			return stall(p)
		}, args...)
		if interrupt(); code != exitFailed || stderr != "base: interrupted\n" {
			t.Errorf("%s: exit %d, with %q", args, code, stderr)
		}
	}
	if code, stderr := runOn(t.Context(), stall, "query", "--timeout", "50ms", "ASK {}"); code != exitFailed || !strings.Contains(stderr, "timed out") {
		t.Errorf("exit %d, with %q", code, stderr)
	}
	if code, stderr := runOn(t.Context(), func([]byte) (int, error) { return 0, syscall.EPIPE }, "export"); code != exitDone || stderr != "" {
		t.Errorf("export to a reader that left: exit %d, with %q", code, stderr)
	}
}

func TestCollectNearOnlyLowersTheLimit(t *testing.T) {
	usual := debug.SetMemoryLimit(4 << 30)
	defer debug.SetMemoryLimit(usual)
	for limit, want := range map[int64]int64{1 << 30: 1<<30 + 128<<20, math.MaxInt64: 4 << 30} {
		restore := collectNear(limit)
		got := debug.SetMemoryLimit(-1)
		if restore(); got != want || debug.SetMemoryLimit(-1) != 4<<30 {
			t.Errorf("for %d: got %d, want %d and then the usual", limit, got, want)
		}
	}
}
