package cli

import (
	"context"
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
	p, store := process{strings.NewReader(""), stdout, &complaints, time.Now}, t.TempDir()
	if run(ctx, process{p.stdin, &strings.Builder{}, p.stderr, p.now}, []string{"--store", store, "update", "CLEAR ALL"}) != exitDone {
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
