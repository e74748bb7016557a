package tiers

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/base/base/internal/files"
)

const asideFolder = "set-aside"

// KeepCopy writes a backup beside the stores that were set aside, ahead of a
// change that the user may want to undo, and returns its path.
func (t *Tier) KeepCopy(ctx context.Context, reason string) (string, error) {
	path, err := t.asidePath(reason)
	if err != nil {
		return "", err
	}
	path += ".nq"
	return path, t.explainWrite(files.WriteFunc(path, 0o600, func(w io.Writer) error {
		_, err := t.Backup(ctx, w)
		return err
	}))
}

// SetAside saves a text that is about to be lost, under a file's name, and returns its path.
func (t *Tier) SetAside(reason, name string, text []byte) (string, error) {
	dir, err := t.asidePath(reason)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, filepath.Base(name))
	return path, t.explainWrite(files.Create(path, text, 0o600))
}

// asidePath returns an unused path in a folder that git ignores.
func (t *Tier) asidePath(reason string) (string, error) {
	dir, err := t.ignoredFolder(asideFolder)
	return filepath.Join(dir, time.Now().UTC().Format("20060102T150405.000000Z")+"-before-"+reason), err
}

// ignoredFolder returns one of the tier's own folders, having made it so that git ignores it.
func (t *Tier) ignoredFolder(name string) (string, error) {
	dir, err := t.own(name)
	if ignore := filepath.Join(dir, ".gitignore"); err == nil && !files.IsRegular(ignore) {
		err = t.explainWrite(files.WriteCache(ignore, []byte("*\n")))
	}
	return dir, err
}

// SetAsideFiles returns the texts that [Tier.SetAside] has saved under a name.
func (t *Tier) SetAsideFiles(name string) (paths []string) {
	folders, _ := os.ReadDir(filepath.Join(t.Dir(), asideFolder))
	for _, folder := range folders {
		if path := filepath.Join(t.Dir(), asideFolder, folder.Name(), name); folder.IsDir() && files.IsRegular(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
