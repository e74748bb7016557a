package files

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Cache is a private folder, which git ignores, of files whose loss costs little.
type Cache struct {
	top  string // a tier's cache folder
	name string // of a folder in that, or ""
}

// CacheIn returns the cache of a tier's folder, which need not exist.
func CacheIn(dir string) Cache {
	// As with its store, a tier's folder may be a link to another of that name.
	if target, err := filepath.EvalSymlinks(dir); err == nil && filepath.Base(target) == filepath.Base(dir) {
		dir = target
	}
	return Cache{top: filepath.Join(dir, "cache")}
}

// Folder returns a folder of the cache.
func (c Cache) Folder(name string) Cache { return Cache{c.top, name} }

// Path returns the path of one of its files, or with "" its own.
func (c Cache) Path(name string) string { return filepath.Join(c.top, c.name, name) }

// Exists reports whether it is there, and reached through no link, as it could
// be in a stranger's repository.
func (c Cache) Exists() bool {
	return isPlainDir(c.Path("")) && isPlainDir(filepath.Dir(c.top)) && (c.name == "" || isPlainDir(c.top))
}

func isPlainDir(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// Make creates it, if the tier's folder exists.
func (c Cache) Make() error {
	for _, dir := range []string{c.top, c.Path("")} {
		if isPlainDir(filepath.Dir(c.top)) && isPlainDir(filepath.Dir(dir)) {
			_ = os.Mkdir(dir, 0o700) // Exists has the last word
		}
	}
	if !c.Exists() {
		return fmt.Errorf("cannot keep a cache in %s", c.Path(""))
	}
	if ignore := filepath.Join(c.top, ".gitignore"); !IsRegular(ignore) {
		return WriteCache(ignore, []byte("*\n"))
	}
	return nil
}

// Read returns a file of at most limit bytes, or nil if there is no such plain file.
func (c Cache) Read(name string, limit int64) []byte {
	if info, err := os.Lstat(c.Path(name)); err != nil || !info.Mode().IsRegular() || !c.Exists() {
		return nil
	}
	data, _ := Read(c.Path(name), limit) // what cannot be read is as good as lost
	return data
}

// Write replaces a file, as [WriteCache] does.
func (c Cache) Write(name string, data []byte) error {
	if err := c.Make(); err != nil {
		return err
	}
	Sweep(c.Path(""), false)
	return WriteCache(c.Path(name), data)
}

// Clear removes all that it holds, but for the files and folders of some names.
func (c Cache) Clear(except ...string) (err error) {
	if !c.Exists() {
		return nil
	}
	entries, err := os.ReadDir(c.Path(""))
	for _, entry := range entries {
		if name := entry.Name(); name != ".gitignore" && !slices.Contains(except, name) {
			err = errors.Join(err, os.RemoveAll(c.Path(name)))
		}
	}
	return err
}
