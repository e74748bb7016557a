package safety

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
)

const (
	revisionFile = "revision" // of the store, when the copy last matched it
	rootFile     = "root"     // the workspace's path

	maxPathBytes     = 32 << 10
	maxRevisionBytes = 64
)

// Behind reports whether the store has changed, or moved, without its copy.
// It opens no store.
func (k Keeper) Behind(store *graph.Store) bool {
	id := k.id()
	if id == "" {
		return false
	}
	revision, err := store.Revision()
	return err == nil && k.copyOf(id).revision() != revision
}

// markOf has a fixed length, so that a mark can be overwritten in place:
// replacing or truncating a file makes ext4 flush it. Its checksum gives away a
// read that overlaps a write.
func markOf(revision string) string {
	return fmt.Sprintf("%-*s %016x", maxRevisionBytes, revision, xxhash.Sum64String(revision))
}

// revision returns the store's when the copy last matched it, or "" if that is not known.
func (c Copy) revision() string {
	mark, _ := files.Read(filepath.Join(c.Dir, revisionFile), 2*maxRevisionBytes)
	if revision, _, _ := strings.Cut(string(mark), " "); string(mark) == markOf(revision) {
		return revision
	}
	return ""
}

func (c Copy) markFresh(revision string) error {
	f, err := os.OpenFile(filepath.Join(c.Dir, revisionFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(markOf(revision))
	return errors.Join(err, f.Close())
}

// begin makes the copy's folder if there is none. If the workspace has moved,
// its copy for the old path is set aside, or the next workspace made there
// would be told of a loss.
func (c Copy) begin() error {
	if files.IsDir(c.Dir) {
		return nil
	}
	if err := files.WriteCache(filepath.Join(c.Dir, rootFile), []byte(c.keeper.Root)); err != nil {
		return err
	}
	for _, name := range namesIn(c.keeper.Home) {
		dir := filepath.Join(c.keeper.Home, name, filepath.Base(c.Dir))
		root, err := files.Read(filepath.Join(dir, rootFile), maxPathBytes)
		if err != nil {
			continue
		}
		if _, err := os.Lstat(string(root)); errors.Is(err, fs.ErrNotExist) {
			_ = Copy{keeper: Keeper{Home: c.keeper.Home, Root: string(root)}, Dir: dir}.SetAside() // at worst a false alarm
		}
	}
	return nil
}
