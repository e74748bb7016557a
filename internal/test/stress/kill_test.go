//go:build unix

package stress

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const victimForks = 40

// A victim is a command to kill again and again.
type victim struct {
	name  string
	share int // of every 100 kills
	setUp func(w *workspace)
	// next readies the workspace and returns a command line, and a test of
	// whether the store holds all of that command's effect.
	next func(w *workspace, round int) (line string, whole func(before, after contents) bool)
	// then, if set, follows each round and checks what the user would see.
	then func(w *workspace)
}

func withForks(w *workspace) {
	w.write(".base/graph.nq", forks(victimForks, "first")+filler(1000))
	w.ok("adopt")
}

func wantForks(w *workspace) {
	if n := len(w.list("fork")); n != victimForks {
		w.t.Errorf("%d forks, want %d", n, victimForks)
	}
}

var victims = []victim{
	{name: "create", share: 40, setUp: withForks, next: func(w *workspace, round int) (string, func(before, after contents) bool) {
		text := fmt.Sprint("text of round ", round)
		w.write("doc.md", text)
		return fmt.Sprint("handoff create --doc doc.md --project p --slug h", round), func(before, after contents) bool {
			return after.count("documentText", text) == 1 && after.count("project", "p") == before.count("project", "p")+1 &&
				after.count("status", "open") == victimForks+1
		}
	}},
	{name: "import", share: 15, setUp: withForks, next: func(w *workspace, round int) (string, func(before, after contents) bool) {
		const quads = 3000
		if round == 0 {
			w.write("in.nq", filler(quads))
		}
		w.ok("update", "DROP SILENT GRAPH <urn:imported>")
		return "import in.nq --graph urn:imported", func(before, after contents) bool { return len(after) == len(before)+quads }
	}},
	{name: "compact", share: 10, setUp: withForks, next: func(*workspace, int) (string, func(before, after contents) bool) {
		return "compact", maps.Equal[contents, contents]
	}},
	{name: "first adoption", share: 10, setUp: withForks, then: wantForks, next: func(w *workspace, _ int) (string, func(before, after contents) bool) {
		w.remove(".base/store")
		w.remove(".base/base.toml")
		must(w.t, os.RemoveAll(w.home))
		return "fork list", func(_, after contents) bool {
			return after.count("name", "first") == victimForks && after.count("batch", "filler") == 1000
		}
	}},
	{name: "later adoption", share: 10, setUp: withForks, next: func(w *workspace, round int) (string, func(before, after contents) bool) {
		name := fmt.Sprint("version ", round)
		w.write(".base/graph.nq", forks(victimForks, name)+filler(1000))
		return "adopt", func(before, after contents) bool {
			return len(after) == len(before) && after.count("name", name) == victimForks
		}
	}},
	{name: "restore", share: 10, setUp: withForks, next: func(w *workspace, round int) (string, func(before, after contents) bool) {
		w.remove(".base/set-aside")
		saved := w.contents()
		w.ok("backup saved.nq")
		w.ok("update", fmt.Sprintf("INSERT DATA { <urn:round> <urn:is> %d }", round))
		return "restore saved.nq", func(_, after contents) bool { return maps.Equal(after, saved) }
	}},
	{
		name: "restore from the safety copy", share: 5,
		setUp: func(w *workspace) { withForks(w); w.remove(".base/graph.nq") },
		next: func(w *workspace, _ int) (string, func(before, after contents) bool) {
			w.remove(".base")
			w.remove("doc.md")
			return "restore --safety-copy", func(_, after contents) bool { return after.count("name", "first") == victimForks }
		},
		then: func(w *workspace) {
			w.ok("restore --safety-copy")
			wantForks(w)
			w.ok("fork show old-0")
		},
	},
}

func TestKilledCommandsAreWhollyInOrOut(t *testing.T) {
	for stream, v := range victims {
		t.Run(v.name, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			v.setUp(w)
			random := seeded(stream)
			line, _ := v.next(w, 0)
			started := time.Now()
			w.ok(line)
			window := time.Since(started)
			kills, committed := 0, 0
			for round := 1; kills < v.share*size(1, 50) && !t.Failed(); round++ {
				line, whole := v.next(w, round)
				before := w.contents()
				killed := w.killAfter(time.Duration(random.Int64N(int64(window))), line)
				after := w.contents()
				unchanged := maps.Equal(before, after)
				if !whole(before, after) && (!killed || !unchanged) {
					t.Fatalf("round %d, base %s, killed %v: %d quads became %d", round, line, killed, len(before), len(after))
				}
				// The window settles where one run in four finishes, so it spans the whole command.
				if !killed {
					window = window * 3 / 4
				} else if kills, window = kills+1, window*11/10; !unchanged {
					committed++
				}
				w.carryOn(v, round)
			}
			t.Logf("%d kills, %d of them after a change was committed", kills, committed)
		})
	}
}

// killAfter reports whether the command died before it could succeed.
func (w *workspace) killAfter(delay time.Duration, line string) bool {
	var stderr bytes.Buffer
	cmd := w.command(line)
	cmd.Stderr = &stderr
	must(w.t, cmd.Start())
	timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
	defer timer.Stop()
	err := cmd.Wait()
	if err != nil && cmd.ProcessState.Exited() {
		w.t.Fatalf("base %s: %v\n%s", line, err, &stderr)
	}
	return err != nil
}

// carryOn runs the next command, by turns a reader, a writer and the doctor.
func (w *workspace) carryOn(v victim, round int) {
	if v.then != nil {
		v.then(w)
	}
	switch round % 3 {
	case 0:
		if out := w.ok("hook session-start"); !strings.Contains(out, "old-0") || strings.Contains(out, "doctor") || strings.Contains(out, "vanished") {
			w.t.Errorf("session start said %s", out)
		}
	case 1:
		w.ok("update", fmt.Sprintf("DELETE WHERE { <urn:last> ?p ?o }; INSERT DATA { <urn:last> <urn:is> %d }", round))
		w.wantNoLeftovers()
	case 2:
		w.ok("doctor")
	}
}

func (w *workspace) wantNoLeftovers() {
	generations := 0
	must(w.t, filepath.WalkDir(w.path(".base/store"), func(path string, entry fs.DirEntry, err error) error {
		switch name := filepath.Base(path); {
		case strings.HasPrefix(name, "unfinished-"), strings.HasPrefix(name, ".base-draft-"):
			w.t.Errorf("%s was left behind", path)
		case strings.HasPrefix(name, "generation-") && entry.IsDir():
			generations++
		}
		return err
	}))
	if generations != 1 {
		w.t.Errorf("%d generations", generations)
	}
}

func TestAKilledForgetIsFinished(t *testing.T) {
	w, random := newWorkspace(t), seeded(len(victims))
	withForks(w)
	window := time.Second
	for round := range size(6, 250) {
		word := fmt.Sprintf("quokka%d", round)
		w.ok("note add " + word)
		if started := time.Now(); round == 0 {
			w.ok("forget " + word)
			window = time.Since(started)
		} else {
			w.killAfter(time.Duration(random.Int64N(int64(window))), "forget "+word)
		}
		if len(w.list("note")) > 0 {
			w.ok("forget " + word)
		}
		w.ok("doctor")
		for _, dir := range []string{w.root, w.home} {
			must(t, walk(dir, func(path string, mode fs.FileMode) error {
				if text, _ := os.ReadFile(path); bytes.Contains(text, []byte(word)) {
					t.Errorf("%s still has %s", path, word)
				}
				return nil
			}))
		}
	}
}
