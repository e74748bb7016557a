//go:build unix

package stress

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/base/base/internal/tiers/ops"
)

func runGit(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir, "-c", "user.name=n", "-c", "user.email=n@example.com"}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}
	out, err := cmd.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		t.Skip("needs git")
	} else if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func newHub(t testing.TB) string {
	hub := t.TempDir()
	runGit(t, hub, "init", "--bare")
	return hub
}

// clone is a workspace that can run git, and has synced.
func clone(t testing.TB, remote string, flags ...string) *workspace {
	w := newWorkspace(t)
	w.env = []string{"PATH=" + os.Getenv("PATH")}
	w.ok("sync --to "+remote, flags...)
	return w
}

// eventually polls for what a sync in the background does.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never: " + what)
		}
	}
}

// ageSync makes the last sync an old one.
func (w *workspace) ageSync() {
	paths, err := filepath.Glob(filepath.Join(w.home, ".base-gbl/sync/*/status.json"))
	must(w.t, err)
	must(w.t, os.WriteFile(paths[0], fmt.Appendf(nil, `{"synced":%q}`, time.Now().Add(-3*time.Hour-time.Minute).Format(time.RFC3339)), 0o600))
}

func TestSixClonesSyncAtOnce(t *testing.T) {
	hub := newHub(t)
	var clones []*workspace
	for i := range 6 {
		w := newWorkspace(t)
		w.env = []string{"PATH=" + os.Getenv("PATH")}
		w.ok(fmt.Sprint("task add task-", i))
		clones = append(clones, w)
	}
	for _, line := range []string{"sync --manual --to " + hub, "sync", "sync"} {
		var all sync.WaitGroup
		for _, w := range clones {
			all.Go(func() { w.ok(line) })
		}
		all.Wait()
	}
	for _, w := range clones {
		if tasks := w.ok("task list"); len(w.list("task")) != 6 || tasks != clones[0].ok("task list") {
			t.Errorf("a clone has\n%s", tasks)
		}
	}
}

func TestTheNextSyncCompletesAKilledOne(t *testing.T) {
	hub, random, rounds := newHub(t), seeded(15), size(8, 300)
	clones := []*workspace{clone(t, hub, "--manual"), clone(t, hub, "--manual")}
	started := time.Now()
	clones[0].ok("note add note")
	clones[0].ok("sync")
	window := time.Since(started)
	for i := range rounds {
		w := clones[i%2]
		w.ok(fmt.Sprint("note add note-", i))
		w.killAfter(time.Duration(random.Int64N(int64(window))), "sync")
		if random.IntN(2) == 0 {
			w.ok("sync")
		}
	}
	for _, w := range append(clones, clones[0]) {
		w.ok("sync")
	}
	for _, w := range clones {
		if w.ok("doctor"); len(w.list("note")) != rounds+1 {
			t.Errorf("the notes are %v", w.list("note"))
		}
	}
}

// gitServer is git's own backend on loopback, behind a password.
type gitServer struct {
	url      string
	requests atomic.Int64
	stall    sync.RWMutex
}

func serveGit(t *testing.T) *gitServer {
	hub, s := newHub(t), &gitServer{}
	backend := &cgi.Handler{
		Path: filepath.Join(runGit(t, hub, "--exec-path"), "git-http-backend"), Stderr: io.Discard,
		Env: []string{"GIT_PROJECT_ROOT=" + hub, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=ann"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		s.stall.RLock()
		defer s.stall.RUnlock()
		if _, password, _ := r.BasicAuth(); password != "sesame" {
			w.Header().Set("WWW-Authenticate", `Basic realm="hub"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL + "/"
	return s
}

func TestSyncRunsByItselfOverHTTP(t *testing.T) {
	server := serveGit(t)
	machine := func() *workspace {
		w := newWorkspace(t)
		w.env = []string{"PATH=" + os.Getenv("PATH"), "GIT_ASKPASS=" + w.path("ask")}
		must(t, os.WriteFile(w.path("ask"), []byte("#!/bin/sh\n: >"+w.path("asked")+"\n"), 0o700))
		runGit(t, w.root, "init")
		runGit(t, w.root, "remote", "add", "origin", server.url)
		runGit(t, w.root, "config", "credential.helper", "!printf 'username=ann\\npassword=sesame\\n'; :")
		w.ok("sync --to origin")
		return w
	}
	laptop, desktop := machine(), machine()
	defer laptop.ok("sync --off") // which waits for one in the background
	defer desktop.ok("sync --off")

	// A write returns although the remote does not answer, and is pushed when it does.
	server.stall.Lock()
	laptop.ok("fork create --doc doc.md --slug travelled")
	server.stall.Unlock()
	eventually(t, "pushed", func() bool { return strings.Contains(laptop.ok("sync --status"), "nothing is waiting") })

	before := server.requests.Load()
	if told := desktop.ok("hook session-start"); strings.Contains(told, "travelled") || server.requests.Load() != before {
		t.Errorf("with a fresh fetch, the session is told %s", told)
	}
	desktop.ageSync()
	eventually(t, "fetched", func() bool { return strings.Contains(desktop.ok("hook session-start"), "base fork show travelled") })
	desktop.ok("sync")

	desktop.ageSync()
	server.stall.Lock()
	told := desktop.ok("hook session-start")
	server.stall.Unlock()
	if !strings.Contains(told, "last synced 3h ago") || !strings.Contains(told, "travelled") {
		t.Errorf("with no answer, the session is told %s", told)
	}

	runGit(t, laptop.root, "config", "--unset", "credential.helper")
	laptop.ageSync()
	eventually(t, "refused", func() bool { return strings.Contains(laptop.ok("hook session-start"), "cannot reach") })
	if _, err := os.Stat(laptop.path("asked")); err == nil {
		t.Error("session start asked for credentials")
	}
}

// BenchmarkSync compares the sync of one change with a bare fetch and push of one
// small commit, and among 10,000 items with the same among 1,000.
func BenchmarkSync(b *testing.B) {
	filled := func(notes int) *workspace {
		w := clone(b, newHub(b), "--manual")
		var text strings.Builder
		for i := range notes {
			fmt.Fprintf(&text, "<%snote/n%d> a <%[1]sNote>; <%[1]snoteText> 'note %[2]d'; <%[1]sstatus> 'active' .\n", ops.Namespace, i)
		}
		w.write("notes.ttl", text.String())
		w.ok("import notes.ttl")
		w.ok("sync")
		return w
	}
	small, large, code := filled(1000), filled(10_000), b.TempDir()
	runGit(b, code, "init")
	runGit(b, code, "remote", "add", "origin", newHub(b))
	times := map[string][]time.Duration{}
	timed := func(name string, do func()) {
		started := time.Now()
		do()
		times[name] = append(times[name], time.Since(started))
	}
	for i := 0; b.Loop(); i++ {
		must(b, os.WriteFile(filepath.Join(code, "file"), fmt.Append(nil, i), 0o600))
		runGit(b, code, "add", "file")
		runGit(b, code, "commit", "-m", "one change")
		timed("git", func() { runGit(b, code, "fetch", "origin"); runGit(b, code, "push", "origin", "HEAD:refs/heads/main") })
		for name, w := range map[string]*workspace{"1k": small, "10k": large} {
			timed("write-"+name, func() { w.ok(fmt.Sprint("task add task-", i)) })
			timed(name, func() { w.ok("sync") })
		}
	}
	median := func(name string) float64 {
		slices.Sort(times[name])
		return times[name][len(times[name])/2].Seconds() * 1000
	}
	b.ReportMetric(median("git"), "git-ms")
	b.ReportMetric(median("1k"), "sync-ms")
	b.ReportMetric(median("1k")/median("git"), "sync/git")
	b.ReportMetric(median("10k")/median("1k"), "10k/1k")
	b.ReportMetric(median("write-10k")/median("write-1k"), "write-10k/1k")
}
