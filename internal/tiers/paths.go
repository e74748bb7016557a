package tiers

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
)

// Relative returns the form in which to store an absolute path: relative to the
// root, with slashes, if it lies below it, so that the workspace can move.
func (t *Tier) Relative(path string) string {
	relative, ok := files.Within(t.root, path)
	if !ok { // it may have been reached through a link to the root
		if dir, err := files.Resolve(filepath.Dir(path)); err == nil {
			relative, ok = files.Within(t.root, filepath.Join(dir, filepath.Base(path)))
		}
	}
	switch relative = filepath.ToSlash(relative); {
	case !ok:
		return path
	case strings.HasPrefix(relative, "~/"):
		return "./" + relative
	}
	return relative
}

// Absolute is the inverse of [Tier.Relative]. It also takes the paths that the
// original stored as typed: "~/" is the home folder, and another system's
// absolute path is left as it is.
func (t *Tier) Absolute(stored string) string {
	if rest, ok := strings.CutPrefix(stored, "~/"); ok && t.set.Home.User != "" {
		return filepath.Join(t.set.Home.User, rest)
	}
	hasDrive := len(stored) > 2 && stored[1] == ':' && (stored[2] == '\\' || stored[2] == '/')
	if stored == "" || hasDrive || stored[0] == '/' || strings.HasPrefix(stored, `\\`) {
		return stored
	}
	return filepath.Join(t.root, filepath.FromSlash(stored))
}

// Inside resolves a path taken from the config, the graph or a report, and
// refuses it unless it stays below the root once symbolic links are followed.
func (t *Tier) Inside(path string) (string, error) {
	return files.Inside(t.root, path)
}

// HandoffDir returns the folder for the tier's authored documents, which need
// not exist. The global tier's comes from the global config alone.
func (t *Tier) HandoffDir() (string, error) { return t.Inside(t.handoffDir) }

// own returns the path of one of the tier's own files.
func (t *Tier) own(name string) (string, error) {
	if t.global {
		return filepath.Join(t.Dir(), name), nil
	}
	return workspaceFile(t.holder(name), name)
}

// holder returns the root whose .base has a file. The original's graph may be
// committed on a worktree's branch alone.
func (t *Tier) holder(name string) string {
	has := func(root string) bool { return files.IsRegular(filepath.Join(root, tierFolder, name)) }
	if name == originalFile && t == t.set.Workspace && t.set.link != nil && !has(t.root) && has(t.set.Checkout) {
		return t.set.Checkout
	}
	return t.root
}

// workspaceFile returns the path of a file in root's .base folder. A repository
// can carry symbolic links, so it refuses those that would have base read or
// write somewhere else. A .base may link to another folder named .base.
func workspaceFile(root, name string) (string, error) {
	dir := filepath.Join(root, tierFolder)
	path := filepath.Join(dir, name)
	if !isLink(dir) && !isLink(path) {
		return path, nil
	}
	limit := root
	if target, err := files.Resolve(dir); err == nil && filepath.Base(target) == tierFolder {
		limit = target
	}
	resolved, err := files.Inside(limit, path)
	return resolved, plain.WithHint(err, "base does not follow links out of a workspace's .base folder; put the real file or folder in the link's place")
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// IsMachinery reports whether a path is git's or base's own, and so no place for
// a rendered file. Markdown in a tier's folder, outside its store, is the user's.
func IsMachinery(path string) bool {
	inTier := files.Under(tierFolder, path) || files.Under(globalFolder, path)
	inStore := strings.Contains(strings.ToLower(filepath.ToSlash(path)), tierFolder+"/"+storeFolder+"/")
	return files.Under(".git", path) || inStore || inTier && !strings.EqualFold(filepath.Ext(path), ".md")
}
