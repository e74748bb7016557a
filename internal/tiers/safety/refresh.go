package safety

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/tiers/backup"
	"github.com/base/base/internal/tiers/loops"
)

const (
	lockWait = 2 * time.Second
	lockPoll = 2 * time.Millisecond
)

// Refresh makes the store's copy match it. Each caller reads the store while it
// holds the copy's lock, so the last to finish leaves the newest state.
func (k Keeper) Refresh(ctx context.Context, store *graph.Store) error {
	k.DetachIfReplaced()
	id := k.id()
	if id == "" {
		found, err := hasLoops(store)
		if err != nil || !found {
			return err
		}
		if id, err = k.ensureID(); err != nil {
			return err
		}
	}
	c := k.copyOf(id)
	if err := c.begin(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // the commit has happened, so its copy should too
	waiting, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(c.Dir, lockFile))
	defer func() { _ = lock.Close() }()
	if _, err := lock.TryLockContext(waiting, lockPoll); err != nil {
		return fmt.Errorf("cannot lock %s: %w", c.Dir, err)
	}
	return store.View(func(tx *graph.Tx) error {
		if tx.Revision() == "" || k.id() != id {
			return nil // the store vanished just now
		}
		files.Sweep(k.StoreDir, true) // the id exists, so no draft of it is needed
		open, err := loops.Find(tx)
		if err != nil {
			return err
		}
		changed, stale := c.compare(open)
		// A loop's file marks it as done, so its document goes first.
		documentsErr := c.saveDocuments(tx, open, changed)
		if err = c.saveLoops(ctx, changed, stale); err == nil {
			err = c.markFresh(tx.Revision())
		}
		return errors.Join(documentsErr, err)
	})
}

// DropDamaged removes the files that do not read back, as after a power cut,
// so that the next Refresh writes them again. Refresh itself trusts their names.
func (c Copy) DropDamaged(ctx context.Context) error {
	var errs []error
	for _, name := range namesIn(filepath.Join(c.Dir, loopsFolder)) {
		path := filepath.Join(c.Dir, loopsFolder, name)
		if _, err := readVersion(ctx, path); filepath.Ext(name) == loopExtension && (errors.Is(err, backup.ErrDamaged) || errors.Is(err, backup.ErrNotBackup)) {
			errs = append(errs, os.Remove(path))
		}
	}
	for _, name := range namesIn(filepath.Join(c.Dir, documentsFolder)) {
		path := filepath.Join(c.Dir, documentsFolder, name)
		if info, err := os.Stat(path); err == nil && !strings.HasSuffix(name, fmt.Sprint("-", info.Size())) {
			errs = append(errs, os.Remove(path))
		}
	}
	c.markReviewed(time.Unix(0, 0))
	return errors.Join(errs...)
}

func hasLoops(store *graph.Store) (found bool, err error) {
	err = store.View(func(tx *graph.Tx) error {
		open, err := loops.Find(tx)
		found = len(open) > 0
		return err
	})
	return found, err
}

// Each loop has a file, named for its version, so that a write pays only for
// the loops that it changed.
func fileName(ref loops.Ref) string { return strconv.FormatUint(ref.Version(), 16) + loopExtension }

// compare returns the loops that have no file, and the files that have no loop.
func (c Copy) compare(open []loops.Ref) (changed []loops.Ref, stale map[string]bool) {
	stale = make(map[string]bool, len(open))
	for _, name := range namesIn(filepath.Join(c.Dir, loopsFolder)) {
		stale[name] = true
	}
	for _, ref := range open {
		if name := fileName(ref); stale[name] {
			delete(stale, name)
		} else {
			changed = append(changed, ref)
		}
	}
	return changed, stale
}

// saveLoops removes old versions only once all the new ones are written.
func (c Copy) saveLoops(ctx context.Context, changed []loops.Ref, stale map[string]bool) error {
	dir := filepath.Join(c.Dir, loopsFolder)
	for _, ref := range changed {
		if err := saveLoop(ctx, filepath.Join(dir, fileName(ref)), ref); err != nil {
			return err
		}
	}
	var errs []error
	for name := range stale {
		errs = append(errs, os.Remove(filepath.Join(dir, name)))
	}
	if len(changed) == 0 {
		_ = os.Remove(dir) // succeeds only if it is empty: with nothing open there is no copy
	}
	return errors.Join(errs...)
}

func saveLoop(ctx context.Context, path string, ref loops.Ref) error {
	node, err := ref.Read()
	if err != nil {
		return err
	}
	var text bytes.Buffer
	_, err = backup.Write(ctx, &text, func(yield func(rdf.Quad, error) bool) {
		for _, quad := range node.Quads {
			if !yield(quad, nil) {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	return files.WriteCache(path, text.Bytes())
}

// namesIn lists a folder, in no order. One that cannot be read is empty.
func namesIn(dir string) []string {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = f.Close() }()
	names, _ := f.Readdirnames(0)
	return names
}
