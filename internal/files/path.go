package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrOutside reports a path that leaves the folder it must stay in.
var ErrOutside = errors.New("leads outside")

const maxLinks = 40

// Resolve returns the absolute path that a write to path would reach. It
// follows symbolic links, dangling ones too; the end of the path need not exist.
func Resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return resolve(path, maxLinks)
}

func resolve(path string, linksLeft int) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	dir, err := resolve(filepath.Dir(path), linksLeft)
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, filepath.Base(path))
	target, notLink := os.Readlink(path)
	switch {
	case notLink != nil:
		return path, nil //nolint:nilerr // a name that is free resolves to itself
	case linksLeft == 0:
		return "", fmt.Errorf("%s: too many symbolic links", path)
	case !filepath.IsAbs(target):
		target = filepath.Join(dir, target)
	}
	return resolve(target, linksLeft-1)
}

// Inside resolves path, which is absolute or relative to root, and refuses with
// [ErrOutside] unless the result lies within root.
func Inside(root, path string) (string, error) {
	realRoot, err := Resolve(root)
	if err != nil {
		return "", err
	}
	resolved, err := Resolve(From(realRoot, filepath.FromSlash(path)))
	if err != nil {
		return "", err
	}
	if _, ok := Within(realRoot, resolved); !ok {
		return "", fmt.Errorf("%q %w %s", path, ErrOutside, root)
	}
	return resolved, nil
}

// Within returns path relative to root, if by their text it is root or lies below it.
func Within(root, path string) (string, bool) {
	relative, err := filepath.Rel(root, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// From returns path as seen from dir: itself if absolute, else joined to dir.
func From(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Under reports whether a folder of this name, in any case, is part of a path.
func Under(folder, path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(part string) bool { return strings.EqualFold(part, folder) })
}
