package safety

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/loops"
)

// Documents are copied as files, since the graph has no text for one that was
// adopted, and an old text for one edited since. A copy is named for its path,
// size and time, so that telling whether it is fresh takes one stat.
const (
	documentsFolder  = "documents"
	maxDocumentBytes = 4 << 20
)

// documents returns the files in the workspace that belong with these loops,
// by the start of their copies' names.
func (k Keeper) documents(open []loops.Node) map[string]string {
	paths := make(map[string]string, len(open))
	add := func(path string) {
		if relative, ok := files.Within(k.Root, path); ok {
			paths[strconv.FormatUint(xxhash.Sum64String(relative), 16)] = path
		}
	}
	add(k.Config)
	for _, node := range open {
		for _, stored := range node.Texts("handoffDoc") {
			add(k.Locate(stored))
		}
	}
	return paths
}

// savedDocuments lists the copies' names by their start. A kill can leave two.
func (c Copy) savedDocuments() map[string][]string {
	saved := make(map[string][]string)
	entries, _ := os.ReadDir(filepath.Join(c.Dir, documentsFolder))
	for _, entry := range entries {
		key, _, _ := strings.Cut(entry.Name(), "-")
		saved[key] = append(saved[key], entry.Name())
	}
	return saved
}

// saveDocuments keeps the last copy of a document whose file has gone.
func (c Copy) saveDocuments(open []loops.Node) error {
	stale := c.savedDocuments()
	var errs []error
	for key, path := range c.keeper.documents(open) {
		fresh, err := c.saveDocument(key, path, stale[key])
		errs = append(errs, err)
		if fresh == "" {
			delete(stale, key)
		} else {
			stale[key] = slices.DeleteFunc(stale[key], func(name string) bool { return name == fresh })
		}
	}
	for _, names := range stale {
		for _, name := range names {
			errs = append(errs, os.Remove(filepath.Join(c.Dir, documentsFolder, name)))
		}
	}
	return errors.Join(errs...)
}

// saveDocument returns the name of the fresh copy, or "" if there is none to make.
func (c Copy) saveDocument(key, path string, saved []string) (string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxDocumentBytes {
		return "", nil //nolint:nilerr // a loop may name a document that does not exist
	}
	name := fmt.Sprintf("%s-%016x-%d", key, info.ModTime().UnixNano(), info.Size())
	if slices.Contains(saved, name) {
		return name, nil
	}
	path, err = files.Inside(c.keeper.Root, path)
	if errors.Is(err, files.ErrOutside) {
		return "", nil
	}
	var data []byte
	if err == nil {
		data, err = files.Read(path, maxDocumentBytes)
	}
	if err == nil {
		err = files.WriteCache(filepath.Join(c.Dir, documentsFolder, name), data)
	}
	if err != nil {
		return "", err
	}
	return name, nil
}

// RestoreDocuments writes back the copy's files that the workspace lacks, and
// returns their paths. It overwrites nothing.
func (c Copy) RestoreDocuments(open []loops.Node) ([]string, error) {
	saved := c.savedDocuments()
	var restored []string
	for key, path := range c.keeper.documents(open) {
		if _, err := os.Lstat(path); len(saved[key]) == 0 || !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		data, err := files.Read(filepath.Join(c.Dir, documentsFolder, slices.Max(saved[key])), maxDocumentBytes)
		if err != nil {
			return nil, err
		}
		target, err := files.Inside(c.keeper.Root, path)
		if err == nil {
			err = files.Create(target, data, 0o666)
		}
		switch {
		case err == nil:
			restored = append(restored, path)
		case !errors.Is(err, fs.ErrExist) && !errors.Is(err, files.ErrOutside):
			return nil, err
		}
	}
	slices.Sort(restored)
	return restored, nil
}
