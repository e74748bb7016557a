package tiers

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
)

// An anchor ties a workspace to what the home folder keeps for it, wherever it moves.
// It lies in git's own folder, which outlasts git clean, and outside git in .base/local.
type anchor struct {
	token string // random
	root  string // where the workspace was when it was written
}

const localFolder = "local"

// anchorPaths lists where the anchor of the workspace at root may be, the best first.
func anchorPaths(root string) (paths []string) {
	if repo := git.Find(root); repo != nil {
		place, _ := files.Within(repo.Root, root)
		sum := sha256.Sum256([]byte(repo.Worktree + "\x00" + filepath.ToSlash(place)))
		paths = append(paths, repo.File(fmt.Sprintf("base-workspace-%x", sum[:4])))
	}
	return append(paths, filepath.Join(root, tierFolder, localFolder, "id"))
}

// readAnchor also reports whether it is in the best place.
func readAnchor(root string) (a anchor, best bool) {
	for i, path := range anchorPaths(root) {
		text, _ := files.Read(path, 32<<10)
		token, was, _ := strings.Cut(string(text), "\n")
		if len(token) >= 26 && strings.Trim(token, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == "" {
			return anchor{token, was}, i == 0
		}
	}
	return anchor{}, false
}

// token returns the workspace's, or "" if it has none. If the workspace has
// moved, its safety copies follow it. A duplicate of one has no token.
func (t *Tier) token() string {
	a, _ := readAnchor(t.root)
	if a.token == "" || a.root == t.root {
		return a.token
	}
	if original, _ := readAnchor(a.root); original.token == a.token && files.IsDir(a.root) {
		return ""
	}
	former := Tier{set: t.set, root: a.root}
	if t.keeper().TakeOver(former.keeper(), a.token) == nil {
		_ = t.writeAnchor(a.token) // or else the next command follows the move again
	}
	return a.token
}

// ensureToken gives the workspace a token if it has none.
func (t *Tier) ensureToken() (string, error) {
	if a, best := readAnchor(t.root); best && a.root == t.root {
		return a.token, nil
	}
	token := cmp.Or(t.token(), rand.Text())
	return token, t.writeAnchor(token)
}

func (t *Tier) writeAnchor(token string) error {
	paths := anchorPaths(t.root)
	if len(paths) == 1 {
		if _, err := t.ignoredFolder(localFolder); err != nil {
			return err
		}
	}
	return cmp.Or(t.keeper().Claim(token), files.WriteCache(paths[0], []byte(token+"\n"+t.root)))
}
