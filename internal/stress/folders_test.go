//go:build unix

package stress

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// freeze takes away the right to write below dir. Since that means nothing to
// root, the workspace's later commands then run as another user.
func (w *workspace) freeze(dir string) {
	if os.Getuid() == 0 {
		const nobody = 65534
		w.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		for _, top := range []string{w.root, w.home} {
			must(w.t, os.Chmod(filepath.Dir(top), 0o755))
			err := walk(top, func(path string, _ fs.FileMode) error { return os.Chown(path, nobody, nobody) })
			if err != nil {
				w.t.Skip("root cannot become another user here:", err)
			}
		}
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
	w.ok("backup saved.nq")
	must(t, os.Mkdir(w.path(".base/store/unfinished-generation-0000000009-00000000"), 0o700)) // as after a kill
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
