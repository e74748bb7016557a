package safety

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/backup"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/loops"
)

const (
	lockWait = 2 * time.Second
	lockPoll = 2 * time.Millisecond
)

// Refresh makes the store's copy match it. Each caller reads the store while it
// holds the copy's lock, so the last to finish leaves the newest state.
func (k Keeper) Refresh(ctx context.Context, store *graph.Store) error {
	id := k.id()
	if id == "" || !files.IsDir(filepath.Join(k.dir(), id)) {
		open, err := openLoops(store)
		if err != nil || len(open) == 0 {
			return err
		}
		if id, err = k.ensureID(); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Join(k.dir(), id), 0o700); err != nil {
			return err
		}
	}
	c := Copy{keeper: k, Dir: filepath.Join(k.dir(), id)}
	ctx = context.WithoutCancel(ctx) // the commit has happened, so its copy should too
	waiting, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(c.Dir, "lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(waiting, lockPoll); err != nil {
		return fmt.Errorf("cannot lock %s: %w", c.Dir, err)
	}
	open, err := openLoops(store)
	if err != nil || !k.isCurrent(id) { // a store that vanished just now reads as empty
		return err
	}
	files.Sweep(c.Dir, true)
	return errors.Join(c.saveDocuments(open), c.saveLoops(ctx, open))
}

func openLoops(store *graph.Store) (open []loops.Node, err error) {
	err = store.View(func(tx *graph.Tx) error {
		open, err = loops.Open(tx)
		return err
	})
	return open, err
}

func (c Copy) saveLoops(ctx context.Context, open []loops.Node) error {
	path := filepath.Join(c.Dir, loopsFile)
	if len(open) == 0 {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	var text bytes.Buffer
	_, err := backup.Write(ctx, &text, func(yield func(rdf.Quad, error) bool) {
		for _, node := range open {
			for _, quad := range node.Quads {
				if !yield(quad, nil) {
					return
				}
			}
		}
	})
	if err != nil {
		return err
	}
	if old, _ := files.Read(path, int64(text.Len())); bytes.Equal(old, text.Bytes()) {
		return nil
	}
	return files.WriteCache(path, text.Bytes())
}
