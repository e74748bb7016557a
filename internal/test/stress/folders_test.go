//go:build unix

package stress

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// giveAway has the workspace, and its later commands, belong to a user other than root.
func (w *workspace) giveAway() {
	const nobody = 65534
	w.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	for _, top := range []string{w.root, w.home} {
		must(w.t, os.Chmod(filepath.Dir(top), 0o755))
		err := walk(top, func(path string, _ fs.FileMode) error { return os.Chown(path, nobody, nobody) })
		if err != nil {
			w.t.Skip("this user cannot become another here:", err)
		}
	}
}

// freeze takes away the right to write below dir. Since that means nothing to
// root, the workspace's later commands then run as another user.
func (w *workspace) freeze(dir string) {
	if os.Getuid() == 0 {
		w.giveAway()
	}
	must(w.t, walk(dir, func(path string, mode fs.FileMode) error { return os.Chmod(path, mode&^0o222) }))
	w.t.Cleanup(func() {
		must(w.t, walk(dir, func(path string, mode fs.FileMode) error { return os.Chmod(path, mode|0o200) }))
	})
}

func walk(dir string, visit func(path string, mode fs.FileMode) error) error {
	return filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		return visit(path, info.Mode())
	})
}

func TestReadOnlyWorkspace(t *testing.T) {
	w := newWorkspace(t)
	w.ok("handoff create --doc doc.md --slug kept")
	w.ok("handoff create -g --doc doc.md --slug kept") // a twin must not change the refusal's hint
	w.ok("backup saved.nq")
	must(t, os.Mkdir(w.path(".base/store/unfinished-generation-0000000009-00000000-00000000"), 0o700)) // as after a kill
	before := w.contents()
	w.freeze(w.root)

	for _, line := range []string{"handoff list", "handoff show kept --json", "hook session-start", "export", "backup -"} {
		if out := w.ok(line); !strings.Contains(out, "kept") {
			t.Errorf("base %s printed %s", line, out)
		}
	}
	w.ok("doctor")
	for _, line := range []string{"handoff create --doc doc.md", "handoff archive kept", "compact", "restore saved.nq"} {
		w.refused(line, "writable_roots", "base mcp")
	}
	if !maps.Equal(w.contents(), before) {
		t.Error("the store changed")
	}
}

func TestReadOnlyOriginalIsReadInMemory(t *testing.T) {
	w := newWorkspace(t)
	w.write(".base/graph.nq", forks(victimForks, "first"))
	w.freeze(w.root)
	wantForks(w)
	if out := w.ok("hook session-start"); !strings.Contains(out, "old-0") {
		t.Errorf("session start said %s", out)
	}
	w.refused("fork archive old-0", "writable_roots")
}

func TestReadOnlyHomeFailsOnlyGlobalWrites(t *testing.T) {
	w := newWorkspace(t)
	w.freeze(w.home)
	if r := w.run("handoff create --doc doc.md"); r.code != 0 || r.stderr != "" {
		t.Errorf("without a safety copy: %+v", r)
	}
	w.refused("handoff create -g --doc doc.md", "writable_roots", "base mcp", w.home)
	if out := w.ok("doctor"); !strings.Contains(out, "cannot be kept up to date") {
		t.Errorf("doctor said %s", out)
	}
}

func TestWriteByRootLeavesTheStoreToItsOwner(t *testing.T) {
	w := newWorkspace(t)
	w.giveAway()
	w.ok("fork create --doc doc.md --slug mine")
	asRoot := workspace{t: t, root: w.root, home: t.TempDir()}
	asRoot.ok("fork create --doc doc.md --slug roots")
	w.ok("fork archive mine")
	if rows := w.list("fork"); len(rows) != 1 || rows[0].Slug != "roots" {
		t.Errorf("the owner sees %v", rows)
	}

	must(t, os.Chown(w.path(".base/store"), 0, 0)) // as if root had made it
	w.refused("fork list", "chown -R")
}

func TestOlderStorePutBackIsALoss(t *testing.T) {
	for _, writesSince := range []int{0, 1, 3} {
		w, older := newWorkspace(t), filepath.Join(t.TempDir(), "store")
		w.ok("fork create --doc doc.md --slug first")
		must(t, os.CopyFS(older, os.DirFS(w.path(".base/store"))))
		w.ok("fork create --doc doc.md --slug second")
		w.remove(".base/store")
		must(t, os.CopyFS(w.path(".base/store"), os.DirFS(older)))
		for i := range writesSince {
			w.ok(fmt.Sprint("note add note-", i))
		}
		if told := w.ok("hook session-start"); !strings.Contains(told, "restore --safety-copy") {
			t.Errorf("after %d writes the session is told %s", writesSince, told)
		}
		w.ok("restore --safety-copy")
		if rows := w.list("fork"); len(rows) != 2 {
			t.Errorf("after %d writes the forks are %v", writesSince, rows)
		}
		w.ok("doctor")
	}
}

// git stash -a takes the store away, and git stash pop mixes it with any made since.
func TestMixedStoresLoseNothing(t *testing.T) {
	for _, writes := range [][2]int{{1, 3}, {2, 2}, {3, 1}} {
		w, stash := newWorkspace(t), filepath.Join(t.TempDir(), "store")
		fill := func(name string, notes int) {
			w.ok("fork create --doc doc.md --project " + name + " --slug " + name)
			for i := range notes {
				w.ok(fmt.Sprint("note add ", name, "-note-", i))
			}
		}
		fill("stashed", writes[0])
		must(t, os.Rename(w.path(".base/store"), stash))
		fill("later", writes[1])
		generations, err := filepath.Glob(filepath.Join(stash, "generation-*"))
		must(t, err)
		must(t, os.Rename(generations[0], w.path(".base/store/"+filepath.Base(generations[0]))))

		if forks, notes := w.list("fork"), w.list("note"); len(forks) != 2 || len(notes) != writes[0]+writes[1] {
			t.Errorf("%v: the forks are %v, and the notes %v", writes, forks, notes)
		}
		w.ok("doctor")
	}
}

func TestDivergedCopiesOfOneStoreAreMerged(t *testing.T) {
	for _, extra := range [][2]int{{0, 3}, {0, 0}, {3, 0}} {
		w := newWorkspace(t)
		w.ok("task add shared")
		w.ok("reminder add --name removed --in 1d")
		twin := newWorkspace(t)
		must(t, os.CopyFS(twin.path(".base/store"), os.DirFS(w.path(".base/store"))))
		w.ok("task done shared")
		w.ok("reminder remove removed")
		twin.ok("task add shared --priority high")
		twin.ok("update", "INSERT DATA { <urn:own> <urn:rdf> 1 }")
		for side, each := range []*workspace{w, twin} {
			for i := range extra[side] {
				each.ok(fmt.Sprint("note add note-", i))
			}
		}
		generations, err := filepath.Glob(twin.path(".base/store/generation-*"))
		must(t, err)
		must(t, os.Rename(generations[0], w.path(".base/store/"+filepath.Base(generations[0]))))

		w.ok("hook session-start")
		c := w.contents()
		if c.count("status", "completed") != 1 || c.count("priority", "high") != 1 || c.count("name", "removed") != 0 ||
			len(w.list("note")) != extra[0]+extra[1] || !strings.Contains(w.ok("export"), "urn:own") {
			t.Errorf("%v: %s", extra, w.ok("export"))
		}
		w.ok("doctor")
	}
}
