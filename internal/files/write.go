package files

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Write replaces the file at path in one step, making its folder if need be. A
// symbolic link stays a link and an existing file keeps its mode; a new one
// gets perm, less the umask. After an error or a kill the old content is intact.
func Write(path string, data []byte, perm fs.FileMode) error {
	return draft{perm: perm, fill: content(data), synced: true}.replace(path)
}

// WriteFunc is [Write] for content that fill produces as a stream. That takes
// time, so its draft is in a folder that git ignores, where a kill leaves it.
func WriteFunc(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	return draft{perm: perm, fill: fill, synced: true, hidden: true}.replace(path)
}

// WriteCache is [Write] for a private file whose loss in a power cut costs
// nothing. It does not wait for the disk, and replaces a symbolic link instead
// of following it.
func WriteCache(path string, data []byte) error { return WriteCacheFunc(path, content(data)) }

// WriteCacheFunc is [WriteCache] for content that fill produces as a stream.
func WriteCacheFunc(path string, fill func(io.Writer) error) error {
	return draft{perm: 0o600, fill: fill}.publish(path, os.Rename)
}

// Create writes a new file, whole or not at all, making its folder if need be.
// If anything has that name already, the error wraps [fs.ErrExist].
func Create(path string, data []byte, perm fs.FileMode) error {
	return draft{perm: perm, fill: content(data), synced: true}.publish(path, renameExclusive)
}

func content(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// A draft is written under a temporary name, then moved into place.
type draft struct {
	perm      fs.FileMode
	exactPerm bool // whatever the umask
	synced    bool
	hidden    bool // from git
	fill      func(io.Writer) error
}

const (
	draftPrefix = ".base-draft-"
	// abandonedAfter is how long a draft may lie untouched before it counts as a killed writer's.
	abandonedAfter = 10 * time.Minute
)

func (d draft) replace(path string) error {
	target, err := Resolve(path)
	if err != nil {
		return err
	}
	if info, err := os.Stat(target); err == nil {
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s is %w", path, ErrNotRegular)
		}
		d.perm, d.exactPerm = info.Mode().Perm(), true
	}
	return d.publish(target, os.Rename)
}

func (d draft) publish(path string, move func(from, to string) error) error {
	dir := filepath.Dir(path)
	temporary := filepath.Join(dir, draftPrefix+rand.Text())
	var err error
	if d.hidden {
		defer func(folder string) { _ = os.RemoveAll(folder) }(temporary)
		err = blame(path, temporary, hide(temporary))
		temporary = filepath.Join(temporary, "draft")
	}
	if err == nil {
		err = d.write(temporary)
	}
	if err == nil {
		err = move(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return blame(path, temporary, err)
	}
	if d.synced {
		syncDir(dir)
		Sweep(dir, false)
	}
	return nil
}

// hide makes a folder whose content git ignores. The rule is written whole under a name
// that git never adds, so that even a kill here leaves nothing for it.
func hide(folder string) error {
	rule := filepath.Join(folder, ".git")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return cmp.Or(os.WriteFile(rule, []byte("*\n"), 0o600), os.Rename(rule, rule+"ignore"))
}

func (d draft) write(path string) error {
	dirPerm := d.perm | d.perm&0o444>>2 | 0o700 // as private as the file
	if err := os.MkdirAll(filepath.Dir(path), dirPerm); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, d.perm)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(f)
	if err = d.fill(buffered); err == nil {
		err = buffered.Flush()
	}
	if err == nil && d.exactPerm {
		err = f.Chmod(d.perm)
	}
	if err == nil && d.synced {
		err = f.Sync()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}

// blame makes an error about the draft name the file that the caller asked for.
func blame(path, temporary string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == temporary {
		return &fs.PathError{Op: "write", Path: path, Err: e.Err}
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok && e.Old == temporary {
		return &fs.PathError{Op: "write", Path: path, Err: e.Err}
	}
	return err
}

func renameExclusive(from, to string) error {
	err := os.Link(from, to)
	if err == nil {
		_ = os.Remove(from) // the file is in place; Sweep takes what this leaves
		return nil
	}
	if errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// The file system has no hard links: reserve the name, then replace it.
	f, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(f.Close(), os.Rename(from, to))
}

// syncDir is best effort: Windows and some network file systems cannot do it.
func syncDir(dir string) {
	if f, err := os.Open(dir); err == nil {
		_ = f.Sync()
		_ = f.Close()
	}
}

// Sweep removes the drafts that killed writers left in dir, as each [Write] and
// [Create] does. A caller that holds a lock against all other writers there says
// so, and fresh drafts go too.
func Sweep(dir string, locked bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), draftPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && (locked || time.Since(info.ModTime()) > abandonedAfter) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
