package pages

import (
	"sync/atomic"
	"time"
)

// clockTick is well above the step of the clock that dates a folder's changes.
const clockTick = 50 * time.Millisecond

// Watch gives the revision of a store again and again, for one system call
// while the store stays as it is. It is safe for concurrent use.
type Watch struct {
	Dir
	seen atomic.Pointer[sighting]
}

// sighting is a stamp of the store's folder, which every commit changes. Two
// changes in one tick of the clock may leave the same stamp, so one vouches only
// for a listing that was made a whole tick after the stamp was first seen.
type sighting struct {
	stamp    stamp
	since    time.Time
	revision string // once the stamp vouches for it
}

// Revision is [Dir.Revision].
func (w *Watch) Revision() (string, error) {
	now, ok := stampOf(w.Path)
	switch seen := w.seen.Load(); {
	case !ok:
	case seen == nil || seen.stamp != now:
		w.seen.Store(&sighting{stamp: now, since: time.Now()})
	case seen.revision != "":
		return seen.revision, nil
	case time.Since(seen.since) > clockTick && keepsStamps(w.Path):
		revision, err := w.Dir.Revision()
		w.seen.CompareAndSwap(seen, &sighting{now, seen.since, revision})
		return revision, err
	}
	return w.Dir.Revision()
}

// Forget makes the next revision come from a listing.
func (w *Watch) Forget() { w.seen.Store(nil) }
