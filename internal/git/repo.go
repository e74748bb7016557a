// Package git answers the few questions that base asks of a repository.
//
// Call [Find], which only reads files. The methods that run git change nothing,
// take no lock, reach no network and run no command that the repository's own
// config names, since it may be a stranger's.
package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/base/base/internal/files"
)

// Repo is one checkout of a repository.
type Repo struct {
	// Root is the checkout's top folder, with symbolic links resolved.
	Root string
	// Worktree is the name of a linked worktree, and "" in any other checkout.
	Worktree string

	gitDir, commonDir string
}

// Find returns the checkout that holds dir, or nil outside git.
func Find(dir string) *Repo {
	dir, err := files.Resolve(dir)
	if err != nil {
		return nil
	}
	for {
		if repo := at(dir); repo != nil {
			return repo
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
		}
		dir = parent
	}
}

func at(root string) *Repo {
	gitDir := filepath.Join(root, ".git")
	if target, ok := strings.CutPrefix(firstLine(gitDir), "gitdir: "); ok {
		gitDir, _ = files.Resolve(files.From(root, target))
	}
	if gitDir == "" || !files.IsRegular(filepath.Join(gitDir, "HEAD")) {
		return nil
	}
	repo := &Repo{Root: root, gitDir: gitDir, commonDir: gitDir}
	if common := firstLine(filepath.Join(gitDir, "commondir")); common != "" {
		repo.Worktree = filepath.Base(gitDir)
		repo.commonDir = files.From(gitDir, common)
	}
	return repo
}

// Added returns when a linked worktree was made, or the zero time.
func (r *Repo) Added() time.Time {
	info, err := os.Stat(filepath.Join(r.gitDir, "commondir")) // git writes it once
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// firstLine reads one of git's one-line files, giving "" for anything else.
func firstLine(path string) string {
	data, _ := files.Read(path, 8<<10)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

// Position is where a checkout stands.
type Position struct {
	Branch string // "HEAD" when detached
	Head   string // the commit's full id; "" before the first commit
}

// Position returns the branch and head. It runs git only when they cannot be
// read from its files, and leaves empty what git cannot tell.
func (r *Repo) Position(ctx context.Context) Position {
	head := firstLine(filepath.Join(r.gitDir, "HEAD"))
	if isObjectID(head) {
		return Position{Branch: "HEAD", Head: head}
	}
	branch, ok := strings.CutPrefix(head, "ref: refs/heads/")
	if !ok || branch == ".invalid" || !filepath.IsLocal(branch) { // .invalid: refs are in a reftable
		if branch, _ = r.line(ctx, "symbolic-ref", "--quiet", "--short", "HEAD"); branch == "" {
			branch = "HEAD"
		}
	} else if id, known := r.readRef("refs/heads/" + branch); known {
		return Position{Branch: branch, Head: id}
	}
	id, _ := r.line(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	return Position{Branch: branch, Head: id}
}

// readRef returns what a ref holds, loose or packed, which is "" before the first commit.
func (r *Repo) readRef(name string) (id string, known bool) {
	if id := firstLine(filepath.Join(r.commonDir, filepath.FromSlash(name))); id != "" {
		return id, isObjectID(id)
	}
	packed, err := files.Read(filepath.Join(r.commonDir, "packed-refs"), 4<<20) // past that, git's own search is quicker
	before, _, found := bytes.Cut(packed, []byte(" "+name+"\n"))
	if !found {
		return "", err == nil || errors.Is(err, fs.ErrNotExist)
	}
	id = string(before[bytes.LastIndexByte(before, '\n')+1:])
	return id, isObjectID(id)
}

// isObjectID also keeps a stored id from being taken for an option or a range.
func isObjectID(s string) bool {
	return len(s) >= 4 && len(s) <= 64 && strings.Trim(s, "0123456789abcdefABCDEF") == ""
}
