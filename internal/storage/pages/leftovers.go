package pages

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"
)

// clearLeftovers removes replaced generations and what killed writers left.
// Whatever it cannot remove does no harm, and the next writer tries again.
func (w *Writer) clearLeftovers() {
	newest, err := w.dir.newest()
	if err != nil {
		return
	}
	names, _ := w.dir.names()
	for _, name := range names {
		path := filepath.Join(w.dir.Path, name)
		if strings.HasPrefix(name, unfinishedPrefix) {
			_ = w.step("remove unfinished", func() error { return os.RemoveAll(path) })
		} else if sequence := sequenceOf(name); sequence != 0 && sequence < sequenceOf(newest) {
			_ = w.step("remove generation", func() error { return removeUnread(path) })
		}
	}
}

// removeUnread removes a generation unless a reader has it. Badger holds a
// shared lock on the folder, and ends the process if it vanishes while opening.
func removeUnread(path string) error {
	if runtime.GOOS != "windows" {
		lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
		// Where the folder cannot be locked at all, readers use private copies.
		if locked, err := lock.TryLock(); err == nil && !locked {
			return nil
		}
		defer func() { _ = lock.Unlock() }()
	}
	return os.RemoveAll(path)
}
