package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// sh runs a script in the working folder and returns its output.
func sh(t *testing.T, script string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "sh", "-ec", script).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func newRepo(t *testing.T) *Repo {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Chdir(t.TempDir())
	sh(t, `git init -qb main; git config user.name test; git config user.email test@example.com
		mkdir src; echo a >src/a.go; echo b >old; echo c >gone; echo 'build/' >.gitignore; git add .; git commit -qm first`)
	return Find("src")
}

func TestPosition(t *testing.T) {
	repo := newRepo(t)
	head := sh(t, "git rev-parse HEAD")
	for _, step := range []struct {
		script string
		want   Position
	}{
		{":", Position{"main", head}},
		{"git pack-refs --all", Position{"main", head}},
		{"git checkout -q --detach", Position{"HEAD", head}},
		{"git checkout -q --orphan new/one", Position{"new/one", ""}},
	} {
		sh(t, step.script)
		if got := repo.Position(t.Context()); got != step.want {
			t.Errorf("after %s: %+v", step.script, got)
		}
	}
}

func TestLinkedWorktree(t *testing.T) {
	main := newRepo(t)
	dir := filepath.Join(t.TempDir(), "side")
	sh(t, "git worktree add -q "+dir)
	got := Find(dir)
	if got.Worktree != "side" || got.Main() != main.Root || got.Position(t.Context()).Branch != "side" || main.Worktree != "" {
		t.Errorf("found %+v beside %+v", got, main)
	}
}

func TestChangedRunsNoCommandOfTheRepository(t *testing.T) {
	repo := newRepo(t)
	sh(t, `git mv old 'né w'; echo z >src/a.go; mkdir extra; touch extra/1 extra/2
		echo '* filter=f' >.git/info/attributes
		git config filter.f.clean 'touch ran; cat'; git config filter.f.required true; git config core.fsmonitor 'touch ran'`)
	got, err := repo.Changed(t.Context())
	if want := []string{"extra/", "né w", "src/a.go"}; !slices.Equal(got, want) || err != nil {
		t.Errorf("Changed = %q, %v", got, err)
	}
	if _, err := os.Stat("ran"); err == nil {
		t.Error("a configured command ran")
	}
}

func TestHistory(t *testing.T) {
	repo := newRepo(t)
	first := sh(t, "git rev-parse HEAD")
	sh(t, "git rm -q gone; git commit -qm second; git commit -qm 'third one' --allow-empty; touch untracked")
	for id, want := range map[string]int{first: 2, "--all": 3, "abcdef12": 3} {
		newest, total, err := repo.CommitsSince(t.Context(), id, time.Now().Add(-time.Hour), 1)
		if err != nil || total != want || len(newest) != 1 || newest[0].Subject != "third one" {
			t.Errorf("since %s: %v of %d, %v", id, newest, total, err)
		}
	}
	for path, want := range map[string]bool{"src/a.go": true, "src/": true, "src/*.go": true, "gone": true, "build/x": true, "untracked": false, ":/": false} {
		if got, err := repo.Knows(t.Context(), path); got != want || err != nil {
			t.Errorf("Knows(%s) = %v, %v", path, got, err)
		}
	}
}

func TestPublicURL(t *testing.T) {
	for url, want := range map[string]string{
		"https://me:p@ss/w@example.com/a/b.git/": "https://example.com/a/b",
		"https://example.com/a?token=1":          "https://example.com/a",
		"git@example.com:a/b.git":                "git@example.com:a/b",
	} {
		if got := publicURL(url); got != want {
			t.Errorf("%s: %s", url, got)
		}
	}
}
