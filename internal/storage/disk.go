package storage

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/base/base/internal/storage/pages"
)

// Open returns the store in a folder. It touches nothing until it is used.
func Open(dir pages.Dir, lockTimeout time.Duration) *Store {
	return &Store{&disk{Dir: dir, lockTimeout: lockTimeout}}
}

// disk keeps the latest generation that it has read open between transactions.
type disk struct {
	pages.Dir
	lockTimeout time.Duration

	mutex  sync.Mutex
	latest *sharedSnapshot
	closed bool
}

// sharedSnapshot is closed by the last of its users, of which disk.latest is one.
type sharedSnapshot struct {
	*pages.Snapshot
	users int
}

func (d *disk) open() (v version, release func() error, err error) {
	shared, err := d.acquire()
	if shared == nil {
		return version{pages: pages.Memory{}}, nothingToRelease, err
	}
	release = func() error {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		return shared.release()
	}
	s, err := decodeState(shared.State())
	if err != nil {
		return v, nil, joinRare(err, release())
	}
	return version{pages: shared.Snapshot, state: s, revision: shared.Revision()}, release, nil
}

// acquire returns the current generation, or nil when there is none.
func (d *disk) acquire() (*sharedSnapshot, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closed {
		return nil, ErrClosed
	}
	if err := d.dropIfReplaced(); err != nil {
		return nil, err
	}
	if d.latest == nil {
		snapshot, err := d.Snapshot()
		if snapshot == nil {
			return nil, err
		}
		d.latest = &sharedSnapshot{Snapshot: snapshot, users: 1}
	}
	d.latest.users++
	return d.latest, nil
}

func (d *disk) dropIfReplaced() error {
	if d.latest == nil {
		return nil
	}
	if revision, err := d.Revision(); err == nil && revision == d.latest.Revision() {
		return nil
	}
	return d.drop()
}

func (d *disk) drop() error {
	latest := d.latest
	if d.latest = nil; latest == nil {
		return nil
	}
	return latest.release()
}

func (s *sharedSnapshot) release() error {
	if s.users--; s.users > 0 {
		return nil
	}
	return s.Close()
}

func (d *disk) write(ctx context.Context, use func(writer) error) (err error) {
	d.mutex.Lock()
	closed := d.closed
	d.mutex.Unlock()
	if closed {
		return ErrClosed
	}
	locked, err := d.Lock(ctx, d.lockTimeout)
	if err != nil {
		return err
	}
	defer func() {
		d.mutex.Lock()
		dropErr := d.dropIfReplaced()
		d.mutex.Unlock()
		err = joinRare(err, errors.Join(dropErr, locked.Unlock()))
	}()
	return use(diskWriter{locked})
}

// joinRare adds a failure to clean up, and otherwise leaves err as it was returned.
func joinRare(err, cleanup error) error {
	if cleanup == nil {
		return err
	}
	return errors.Join(err, cleanup)
}

func (d *disk) Close() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.closed = true
	return d.drop()
}

type diskWriter struct{ *pages.Writer }

func (w diskWriter) commit(ctx context.Context, draft *pages.Draft, s state) error {
	return w.Commit(ctx, draft, s.encode(), max(1, int(s.format)))
}

func (w diskWriter) keepIn(path string) error { return w.KeepIn(path) }

func (w diskWriter) salvage(ctx context.Context) (*Batch, error) { return salvage(ctx, w.Writer) }
