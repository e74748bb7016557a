package stress

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func smallDisk(t *testing.T) string {
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=1m"); err != nil {
		t.Skip("cannot mount a tmpfs (that takes root, or `unshare -rm`):", err)
	}
	t.Cleanup(func() { must(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
	return dir
}

// leaveFree fills dir's disk but for some pages.
func leaveFree(t *testing.T, dir string, pages int) {
	ballast := filepath.Join(dir, "ballast")
	must(t, os.RemoveAll(ballast))
	var disk syscall.Statfs_t
	must(t, syscall.Statfs(dir, &disk))
	must(t, os.WriteFile(ballast, make([]byte, max(int(disk.Bavail)-pages, 0)*int(disk.Bsize)), 0o644))
}

// With more room each time, the disk fills at each step of a command in turn.
func TestFullDiskLosesNothing(t *testing.T) {
	w := workspaceIn(t, smallDisk(t), t.TempDir())
	w.ok("fork create --doc doc.md --slug kept")
	w.write("in.nq", filler(size(400, 1000)))
	w.ok("backup saved.nq")
	for _, line := range []string{"handoff create --doc doc.md", "import in.nq", "compact", "restore saved.nq"} {
		before := w.contents()
		for free := 0; !t.Failed(); free++ {
			leaveFree(t, w.root, free)
			r := w.run(line)
			if r.code == 0 && free > 0 {
				t.Logf("base %s was refused at %d sizes", line, free)
				break
			}
			if r.code != 1 || !strings.Contains(r.stderr, "free some space") || free > 100 {
				t.Errorf("base %s with %d pages free: %+v", line, free, r)
			}
			if !maps.Equal(w.contents(), before) || len(w.list("fork")) != 1 {
				t.Errorf("base %s with %d pages free changed the store", line, free)
			}
		}
		w.wantNoLeftovers()
	}
}

func TestFullDiskStillShowsTheOriginal(t *testing.T) {
	w := workspaceIn(t, smallDisk(t), t.TempDir())
	w.write(".base/graph.nq", forks(victimForks, "first"))
	leaveFree(t, w.root, 0)
	wantForks(w)
}

func TestFullHomeFailsNoWorkspaceWrite(t *testing.T) {
	w := workspaceIn(t, t.TempDir(), smallDisk(t))
	w.ok("fork create --doc doc.md --slug copied")
	leaveFree(t, w.home, 0)
	for i := range 2 {
		w.ok(fmt.Sprint("fork create --doc doc.md --slug f", i))
	}
	w.remove(".base/store")
	w.ok("restore --safety-copy")
	if rows := w.list("fork"); len(rows) == 0 || rows[0].Slug != "copied" {
		t.Errorf("the last good copy gave %v", rows)
	}
}
