package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/base/base/internal/storage/pages"
)

// ErrClosed is returned by a store that has been closed.
var ErrClosed = errors.New("the store is closed")

// Store runs transactions on versions that are kept on disk or in memory. It is
// safe for concurrent use.
type Store struct{ backend }

// backend keeps the versions of a store.
type backend interface {
	// Revision names the current version; it is "" before the first commit.
	Revision() (string, error)
	// Size returns the bytes that the current version takes on disk.
	Size() (int64, error)
	// Close lets go of files, once the running transactions have ended.
	Close() error

	// open returns the current version, which stays open until release is called.
	open() (v version, release func() error, err error)
	// write waits its turn, then calls use.
	write(ctx context.Context, use func(writer) error) error
}

// version is one committed state and its pages.
type version struct {
	pages    pages.Reader
	state    state
	revision string
}

// writer is the turn to write.
type writer interface {
	commit(ctx context.Context, draft *pages.Draft, s state) error
	// keepIn keeps the current version in another folder.
	keepIn(path string) error
	salvage(ctx context.Context) (*Batch, error)
}

// within runs use on a transaction, and lets a failure of the transaction
// outrank whatever use made of the missing data.
func (v version) within(writable bool, use func(*Tx) error) error {
	tx := newTx(v.pages, v.state, v.revision, writable)
	defer tx.end()
	err := use(tx)
	if tx.Err() != nil && !errors.Is(err, tx.Err()) {
		return tx.Err()
	}
	return err
}

// read calls use with the current version.
func (s *Store) read(use func(version) error) (err error) {
	v, release, err := s.open()
	if err != nil {
		return err
	}
	defer func() { err = joinRare(err, release()) }()
	return use(v)
}

// View runs use on the current version.
func (s *Store) View(use func(*Tx) error) error {
	return s.read(func(v version) error { return v.within(false, use) })
}

// Update runs change and commits what it wrote, unless it fails or panics.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	return s.transact(ctx, func(w writer, tx *Tx) error {
		before := tx.trees
		if err := change(tx); err != nil {
			return err
		}
		if tx.flush(); tx.revision != "" && [kindGraphs + 1]tree(tx.trees[:]) == [kindGraphs + 1]tree(before[:]) {
			return nil
		}
		if tx.worthRebuilding() {
			return commitRebuilt(ctx, w, tx)
		}
		return commit(ctx, w, tx)
	})
}

// Compact rebuilds the store without dead pages or unused terms.
func (s *Store) Compact(ctx context.Context) error {
	if revision, err := s.Revision(); revision == "" {
		return err
	}
	return s.transact(ctx, func(w writer, tx *Tx) error { return commitRebuilt(ctx, w, tx) })
}

func (s *Store) transact(ctx context.Context, use func(writer, *Tx) error) error {
	return s.write(ctx, func(w writer) error {
		return s.read(func(v version) error {
			return v.within(true, func(tx *Tx) error { return use(w, tx) })
		})
	})
}

func commit(ctx context.Context, w writer, tx *Tx) error {
	tx.settle()
	if err := cmp.Or(tx.Err(), context.Cause(ctx)); err != nil {
		return err
	}
	return w.commit(ctx, tx.cache.draft, tx.state)
}

func commitRebuilt(ctx context.Context, w writer, tx *Tx) error {
	fresh, err := tx.rebuilt(ctx)
	if err != nil {
		return err
	}
	return commit(ctx, w, fresh)
}

// Replace makes a batch the whole content, without reading the old.
func (s *Store) Replace(ctx context.Context, batch *Batch, keepOldIn string) error {
	return s.write(ctx, func(w writer) error {
		_, err := replace(ctx, w, batch, keepOldIn)
		return err
	})
}

// Repair replaces the content with the quads that can still be read.
func (s *Store) Repair(ctx context.Context, keepOldIn string) (kept int, err error) {
	err = s.write(ctx, func(w writer) error {
		batch, err := w.salvage(ctx)
		if err == nil {
			kept, err = replace(ctx, w, batch, keepOldIn)
		}
		return err
	})
	return kept, err
}

func replace(ctx context.Context, w writer, batch *Batch, keepOldIn string) (quads int, err error) {
	tx := newEmptyTx()
	if tx.AddBatch(batch); tx.Err() != nil {
		return 0, tx.Err()
	}
	if keepOldIn != "" {
		if err := w.keepIn(keepOldIn); err != nil {
			return 0, err
		}
	}
	return tx.Len(), commit(ctx, w, tx)
}

// Check reads the whole store and returns the first fault that it finds.
func (s *Store) Check(ctx context.Context) error {
	return s.read(func(v version) error {
		return v.within(false, func(tx *Tx) error {
			used, err := tx.check(ctx)
			snapshot, onDisk := v.pages.(*pages.Snapshot)
			if err != nil || !onDisk {
				return err
			}
			if live := snapshot.LivePages(); live != used {
				return pages.Damaged(fmt.Sprintf("it uses %d pages but counts %d", used, live))
			}
			return snapshot.Verify()
		})
	})
}
