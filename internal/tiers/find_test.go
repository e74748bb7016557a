package tiers

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// layOut makes a temporary working folder, with the home in home/, that holds
// the given files. A name that ends in a slash is a folder, and a .base gets an empty config.
func layOut(t testing.TB, contents map[string]string) string {
	t.Helper()
	top, err := files.Resolve(t.TempDir())
	must(t, err)
	t.Chdir(top)
	t.Setenv("BASE_HOME", filepath.Join(top, "home"))
	for name, content := range contents {
		if strings.HasSuffix(name, ".base/") {
			write(t, name+configFile, "")
		} else if strings.HasSuffix(name, "/") {
			must(t, os.MkdirAll(name, 0o755))
		} else {
			write(t, name, content)
		}
	}
	return top
}

func write(t testing.TB, name, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(content), 0o644))
}

func find(t testing.TB, dir string) *Set {
	t.Helper()
	s, err := Find(dir, testHome())
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func rootOf(top string, s *Set) string {
	if s.Workspace == nil {
		return "none"
	}
	root, _ := files.Within(top, s.Workspace.Root())
	return filepath.ToSlash(root)
}

func TestFindTakesTheNearestWorkspaceAndNeverTheGlobalTier(t *testing.T) {
	top := layOut(t, map[string]string{
		"shop/.base/": "", "shop/api/.base/": "", "shop/web/.base": "a file", "shop/api/src/": "", "shop/ui/.base/forks/a.md": "",
		"home/.base/": "", "home/.base-gbl/.base/": "", "other/.base-gbl/.base/": "",
	})
	for dir, want := range map[string]string{
		"shop": "shop", "shop/api/src": "shop/api", "shop/web": "shop", "shop/ui": "shop", ".": "none",
		"home/.base-gbl": "home", "home/.base-gbl/.base": "home", "other/.base-gbl": "none",
	} {
		if got := rootOf(top, find(t, dir)); got != want {
			t.Errorf("from %s: %s, want %s", dir, got, want)
		}
	}
}

func TestWorktrees(t *testing.T) {
	const separate = `worktrees = "separate"`
	for name, c := range map[string]struct {
		files                map[string]string
		from, want, checkout string
	}{
		"shares the main checkout's": {map[string]string{"main/.base/": ""}, "side/src", "main", "side"},
		"even with a committed one":  {map[string]string{"main/.base/": "", "side/.base/": ""}, "side", "main", "side"},
		"below the top":              {map[string]string{"main/src/.base/": ""}, "side/src", "main/src", "side/src"},
		"only it has one":            {map[string]string{".base/": "", "side/.base/": ""}, "side", "main", "side"},
		"its own is nearer":          {map[string]string{"main/.base/": "", "side/src/.base/": ""}, "side/src", "main/src", "side/src"},
		"separate by the main's":     {map[string]string{"main/.base/base.toml": separate, "side/.base/": ""}, "side", "side", "side"},
		"separate by its own":        {map[string]string{"main/.base/": "", "side/.base/base.toml": separate}, "side", "side", "side"},
		"separate, with none":        {map[string]string{"main/.base/": "", "home/.base-gbl/base.toml": separate}, "side", "none", ""},
	} {
		t.Run(name, func(t *testing.T) {
			top := layOut(t, c.files)
			write(t, "main/.git/worktrees/side/HEAD", "ref: refs/heads/side\n")
			write(t, "main/.git/worktrees/side/commondir", "../..\n")
			write(t, "side/.git", "gitdir: ../main/.git/worktrees/side\n")
			s := find(t, c.from)
			checkout, _ := files.Within(top, s.Checkout)
			if got := rootOf(top, s); got != c.want || s.Worktree != "side" || filepath.ToSlash(checkout) != c.checkout {
				t.Errorf("workspace %s, worktree %q, checkout %s", got, s.Worktree, checkout)
			}
		})
	}
}

func TestWritingOutsideAWorkspaceIsRefused(t *testing.T) {
	layOut(t, nil)
	s := find(t, ".")
	_, err := s.Writing(false)
	if hint := plain.HintOf(err); !errors.Is(err, ErrNoWorkspace) || !strings.Contains(hint, "base scaffold") || !strings.Contains(hint, "-g") {
		t.Errorf("%v, hint %q", err, hint)
	}
	must(t, s.View(t.Context(), false, func(...*graph.Tx) error { return nil }))
	if entries, _ := os.ReadDir("."); len(entries) > 0 {
		t.Errorf("reading made %v", entries)
	}
}

func TestStoredPaths(t *testing.T) {
	top := layOut(t, map[string]string{"shop/.base/": ""})
	must(t, os.Symlink("shop", "link"))
	tier := find(t, "link").Workspace
	for path, want := range map[string]string{
		"shop/docs/a.md": "docs/a.md", "link/a.md": "a.md", "shop/~/a.md": "./~/a.md", "shopping/a.md": filepath.Join(top, "shopping/a.md"),
	} {
		stored := tier.Relative(filepath.Join(top, path))
		if back := filepath.Join(top, strings.Replace(path, "link", "shop", 1)); stored != want || tier.Absolute(stored) != back {
			t.Errorf("%s is stored as %s and comes back as %s", path, stored, tier.Absolute(stored))
		}
	}
	if got := tier.Absolute(`C:\docs\a.md`); got != `C:\docs\a.md` {
		t.Errorf("a Windows path became %s", got)
	}
}

func TestLinksOutOfAWorkspaceAreNotFollowed(t *testing.T) {
	for _, link := range []string{".base", ".base/store", ".base/base.toml", ".base/graph.nq"} {
		t.Run(link, func(t *testing.T) {
			top := layOut(t, map[string]string{"out/base.toml": `project = "outside"`, "out/graph.nq": "<a:s> <a:p> <a:o> .\n", "out/store/": ""})
			path := filepath.Join("shop", link)
			must(t, os.MkdirAll(filepath.Dir(path), 0o755))
			must(t, os.Symlink(filepath.Join(top, strings.Replace(link, ".base", "out", 1)), path))
			s := find(t, "shop")
			quads := 0
			err := s.Workspace.Update(t.Context(), func(tx *graph.Tx) error { quads = tx.Len(); return nil })
			written, _ := os.ReadDir("out/store")
			if s.Config.Project != "shop" || quads > 0 || len(written) > 0 || err == nil && len(s.Warnings()) == 0 {
				t.Errorf("project %s, %d quads, wrote %v, said %v and %q", s.Config.Project, quads, written, err, s.Warnings())
			}
		})
	}
}

func testHome() Home { return Home{Base: os.Getenv("BASE_HOME")} }
