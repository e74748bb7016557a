//go:build unix

package stress

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/base/base/internal/tiers/ops"
)

var injuries = map[string]func(data []byte) []byte{
	"a flipped bit": func(data []byte) []byte { data[len(data)/3] ^= 1; return data },
	"cut in half":   func(data []byte) []byte { return data[:len(data)/2] },
	"zeroed":        func(data []byte) []byte { clear(data); return data },
}

// injure harms every file of the current generation that matches the pattern.
func (w *workspace) injure(pattern string, injury func([]byte) []byte) {
	paths, err := filepath.Glob(w.path(".base/store/generation-*/" + pattern))
	if err != nil || len(paths) == 0 {
		w.t.Fatalf("no file matches %s: %v", pattern, err)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(w.t, err)
		must(w.t, os.WriteFile(path, injury(data), 0o600))
	}
}

func TestRepairBringsBackEveryOpenLoop(t *testing.T) {
	for name, injury := range injuries {
		for _, pattern := range []string{"*.sst", "*"} {
			t.Run(name+" "+pattern, func(t *testing.T) {
				t.Parallel()
				w := newWorkspace(t)
				withForks(w)
				w.ok("reminder add -g --name elsewhere --at 2020-01-01T00:00:00Z")
				w.injure(pattern, injury)

				w.refused("doctor", "base doctor --repair")
				// Damage that the hook's few pages escape need not be reported by it.
				out := w.ok("hook session-start")
				if !strings.Contains(out, "elsewhere") || !strings.Contains(out, "base doctor") && !strings.Contains(out, "old-39") {
					t.Errorf("session start said %s", out)
				}
				w.ok("doctor --repair")
				wantForks(w)
				if kept, _ := filepath.Glob(w.path(".base/set-aside/*-before-repair/generation-*")); len(kept) != 1 {
					t.Errorf("kept %v", kept)
				}
			})
		}
	}
}

func TestRestoreReplacesAStoreThatDoesNotOpen(t *testing.T) {
	w := newWorkspace(t)
	withForks(w)
	saved := w.contents()
	w.ok("backup saved.nq.gz")
	w.ok("fork create --doc doc.md --slug later")
	w.injure("*", injuries["zeroed"])
	w.refused("fork list", "base doctor")

	if out := w.ok("restore saved.nq.gz"); !strings.Contains(out, "--safety-copy") || !maps.Equal(w.contents(), saved) {
		t.Errorf("restore said %s", out)
	}
	w.ok("doctor")
	w.ok("restore --safety-copy")
	w.ok("fork show later")
}

func TestRepairOfAStoreWithNoGenerationLeavesNoLossToReport(t *testing.T) {
	w := newWorkspace(t)
	w.ok("fork create --doc doc.md")
	generations, err := filepath.Glob(w.path(".base/store/generation-*"))
	must(t, err)
	must(t, os.RemoveAll(generations[0]))
	w.ok("doctor --repair")
	w.ok("doctor")
	if rows := w.list("fork"); len(rows) != 1 {
		t.Errorf("the forks are %v", rows)
	}
}

func TestRepairFillsItsGapsAndCountsWhatIsLost(t *testing.T) {
	w := newWorkspace(t)
	var notes strings.Builder
	for i := range 431 {
		fmt.Fprintf(&notes, "<%snote/n%d> a ops:Note; ops:noteText 'note %[2]d %x' . ", ops.Namespace, i, seeded(i).Uint64())
	}
	w.ok("update", "INSERT DATA {"+notes.String()+"}")
	w.write("in.nq", filler(2000))
	w.ok("import in.nq")
	had := len(w.contents())
	w.injure("*.sst", injuries["cut in half"])
	said := w.ok("doctor --repair")
	if lost := had - len(w.contents()); len(w.list("note")) != 431 || lost == 0 || !strings.Contains(said, fmt.Sprintf("still lost: %d quads", lost)) {
		t.Errorf("%d notes, %d quads lost, and doctor said %s", len(w.list("note")), lost, said)
	}
}
