package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := Read(path, 100); string(got) != want || err != nil {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestWriteKeepsLinkAndMode(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("dotfiles/real", "link"))
	must(t, Write("link", []byte("first"), 0o600))
	must(t, os.Chmod("dotfiles/real", 0o666))
	must(t, Write("link", []byte("second"), 0o600))
	wantContent(t, "dotfiles/real", "second")
	if info, _ := os.Stat("dotfiles/real"); info.Mode().Perm() != 0o666 {
		t.Errorf("mode = %v", info.Mode())
	}
}

func TestFailedWritesLeaveTheOldFileAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Create("f", []byte("old"), 0o644))
	if err := Create("f", []byte("new"), 0o644); !errors.Is(err, fs.ErrExist) {
		t.Errorf("second Create: %v", err)
	}
	if err := WriteFunc("f", 0o644, func(io.Writer) error { return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("WriteFunc: %v", err)
	}
	must(t, os.Symlink("f", "cache"))
	must(t, WriteCache("cache", []byte("new")))
	wantContent(t, "f", "old")
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("left %v", entries)
	}
}

func TestReadRefuses(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("f", []byte("1234"), 0o644))
	for path, want := range map[string]error{"f": ErrTooLarge, ".": ErrNotRegular, os.DevNull: ErrNotRegular, "gone": fs.ErrNotExist} {
		if _, err := Read(path, 3); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", path, err, want)
		}
	}
}

func TestInside(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	must(t, os.Symlink(outside, filepath.Join(root, "out")))
	must(t, os.Symlink(filepath.Join(outside, "new"), filepath.Join(root, "dangling")))
	must(t, os.Symlink("docs", filepath.Join(root, "in")))
	for path, inside := range map[string]bool{
		"a/b": true, "in/x": true, "a/../b": true, filepath.Join(root, "c"): true, "..x": true,
		"../x": false, "out/x": false, "dangling": false, outside: false,
	} {
		if _, err := Inside(root, path); (err == nil) != inside {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestWriteClearsAwayAKilledWritersDraft(t *testing.T) {
	dir := t.TempDir()
	old, fresh := filepath.Join(dir, draftPrefix+"old"), filepath.Join(dir, draftPrefix+"fresh")
	longAgo := time.Unix(1e9, 0)
	err := errors.Join(os.WriteFile(old, nil, 0o600), os.WriteFile(fresh, nil, 0o600), os.Chtimes(old, longAgo, longAgo),
		Write(filepath.Join(dir, "HANDOFF.md"), nil, 0o666))
	if err != nil || IsRegular(old) || !IsRegular(fresh) {
		t.Errorf("old draft kept: %t, fresh draft kept: %t, %v", IsRegular(old), IsRegular(fresh), err)
	}
}

func TestAStreamsDraftIsHiddenFromGit(t *testing.T) {
	dir := t.TempDir()
	if err := exec.Command("git", "init", "-q", dir).Run(); err != nil {
		t.Skip("needs git")
	}
	err := WriteFunc(filepath.Join(dir, "backup.nq"), 0o600, func(w io.Writer) error {
		if _, err := w.Write(make([]byte, 1<<20)); err != nil {
			return err
		}
		if addable, err := exec.Command("git", "-C", dir, "status", "--porcelain").Output(); len(addable) > 0 || err != nil {
			t.Errorf("a kill now would leave %s (%v)", addable, err)
		}
		return nil
	})
	if left, _ := os.ReadDir(dir); err != nil || len(left) != 2 {
		t.Errorf("left %v, %v", left, err)
	}
}
