package pages

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	badger "github.com/dgraph-io/badger/v4"
)

const (
	privatePrefix = "base-snapshot-"
	// privateSetUp is longer than a private folder stays unchanged before Badger has opened it.
	privateSetUp = time.Minute
)

// openPrivately opens links to the tables in a temporary folder, where Badger
// may write its lock and logs. With no compactors it leaves the tables alone.
//
// Open files need no names, so the folder is removed at once and a kill leaves
// nothing. Windows keeps what is open until Close, or until a later reader sweeps.
func (s *Snapshot) openPrivately() (err error) {
	sweepPrivateFolders()
	if s.private, err = os.MkdirTemp("", privatePrefix); err != nil {
		return err
	}
	defer func() {
		if removeErr := os.RemoveAll(s.private); err != nil {
			err = errors.Join(err, removeErr)
		}
	}()
	for i := range s.root.tables {
		if err := linkOrCopy(s.root.tables[i].path(s.path), s.root.tables[i].path(s.private)); err != nil {
			return err
		}
	}
	listing, err := manifest(s.root.tables)
	if err != nil {
		return err
	}
	if err := writeNew(filepath.Join(s.private, badger.ManifestFilename), listing); err != nil {
		return err
	}
	s.db, err = badger.Open(badgerOptions(s.private))
	return err
}

// sweepPrivateFolders removes what other readers left. It cannot hurt one that
// is still at work, and what it cannot remove the next sweep tries again.
func sweepPrivateFolders() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), privatePrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > privateSetUp {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}
