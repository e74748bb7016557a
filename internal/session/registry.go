package session

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/base/base/internal/files"
)

const (
	recordSuffix = ".json"
	maxRecord    = 1 << 20
	// Enough ended sessions are kept for a trail in each checkout, and few enough to read at every start.
	keptEnded = 16
	lockWait  = 2 * time.Second
)

// Registry is the sessions of one tier.
type Registry struct {
	cache files.Cache
	now   func() time.Time
}

// In returns the registry in a tier's folder. It creates nothing.
func In(dir string, now func() time.Time) Registry {
	return Registry{files.CacheIn(dir).Folder("sessions"), now}
}

// IsNew reports whether the registry has yet to be made, or has been lost with its flags.
func (g Registry) IsNew() bool { return !g.cache.Exists() }

// fileName makes any text a name.
func fileName(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:10])
}

// Get returns a session's record, or nil.
func (g Registry) Get(id string) *Record { return g.read(fileName(id) + recordSuffix) }

func (g Registry) read(name string) *Record {
	var r Record
	info, err := os.Lstat(g.cache.Path(name))
	if err != nil || json.Unmarshal(g.cache.Read(name, maxRecord), &r) != nil || fileName(r.ID)+recordSuffix != name {
		return nil
	}
	r.LastSeenAt = info.ModTime()
	r.notice(g.now())
	return &r
}

// All returns the sessions that are live or lately ended, oldest first.
func (g Registry) All() (records []*Record) {
	entries, _ := os.ReadDir(g.cache.Path("")) // with no folder there are none
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), recordSuffix) {
			continue
		}
		if r := g.read(entry.Name()); r != nil {
			records = append(records, r)
		}
	}
	slices.SortFunc(records, func(a, b *Record) int { return cmp.Or(a.StartedAt.Compare(b.StartedAt), cmp.Compare(a.Name, b.Name)) })
	return records
}

// Live returns the sessions at work, oldest first.
func (g Registry) Live() []*Record {
	return slices.DeleteFunc(g.All(), func(r *Record) bool { return !r.Live() })
}

// Seen notes that a session is at work just now. It is the one write that most hooks make.
func (g Registry) Seen(r *Record) error { return g.stamp(r, g.now()) }

func (g Registry) stamp(r *Record, seen time.Time) error {
	r.LastSeenAt = seen
	return os.Chtimes(g.cache.Path(fileName(r.ID)+recordSuffix), time.Time{}, seen)
}

func (g Registry) save(r *Record) error {
	data, err := json.Marshal(r)
	if err == nil {
		err = g.cache.Write(fileName(r.ID)+recordSuffix, data)
	}
	if err != nil {
		return err
	}
	return g.stamp(r, r.LastSeenAt)
}

// locked runs fn while no other hook changes a record.
func (g Registry) locked(fn func() error) error {
	if err := g.cache.Make(); err != nil {
		return err
	}
	path := g.cache.Path("lock")
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is %w", path, files.ErrNotRegular)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return fmt.Errorf("waiting for %s: %w", path, err)
	}
	return errors.Join(fn(), lock.Close())
}

// Change edits a session's record, if it has one, and keeps that unless change fails.
func (g Registry) Change(id string, change func(*Record) error) error {
	if !g.cache.Exists() {
		return nil
	}
	return g.locked(func() error {
		r := g.Get(id)
		if r == nil {
			return nil
		}
		if err := change(r); err != nil {
			return err
		}
		return g.save(r)
	})
}

// End marks a session as over. It is safe to repeat.
func (g Registry) End(id, reason string) error {
	return g.Change(id, func(r *Record) error {
		if r.Live() || r.Ending == Died { // its host may have left before its last hook
			r.EndedAt, r.Ending = g.now(), cmp.Or(reason, "closed")
		}
		return nil
	})
}

// Join records a session that is starting, or is met again, and gives it a name
// that no live one has. One that follows a cleared session takes that one's name.
func (g Registry) Join(r *Record, afterClear bool) error {
	return g.locked(func() error {
		now, all := g.now(), g.All()
		r.StartedAt, r.LastSeenAt = now, now
		if i := slices.IndexFunc(all, func(old *Record) bool { return old.ID == r.ID }); i >= 0 {
			old := all[i]
			r.Name, r.StartedAt, r.PromptedAt, r.Replies = cmp.Or(r.Name, old.Name), old.StartedAt, old.PromptedAt, old.Replies
			r.Head, r.Edits, r.Warned = old.Head, old.Edits, old.Warned
			if all = slices.Delete(all, i, i+1); old.Live() {
				r.Name = old.Name
			}
		} else if cleared := clearedBy(r, all); afterClear && cleared != nil {
			r.Name, cleared.EndedAt, cleared.Ending = cmp.Or(r.Name, cleared.Name), now, "clear"
		}
		r.Name = freeName(r.Name, r.ID, all)
		if err := g.save(r); err != nil {
			return err
		}
		// What was left for the lane, or for a session that has died, may now be this one's.
		if len(g.flags()) > 0 {
			if err := g.Flag(r.ID); err != nil {
				return err
			}
		}
		return g.prune(all)
	})
}

// clearedBy returns the session that r has taken the place of in its host's process, or nil.
func clearedBy(r *Record, all []*Record) (found *Record) {
	for _, old := range all {
		// Codex ends a cleared session only when it quits.
		wasCleared := old.Ending == "clear" || old.Live() && old.Host == "codex" && (r.Name == "" || r.Name == old.Name)
		if wasCleared && old.Host == r.Host && old.Checkout == r.Checkout && old.Process == r.Process &&
			(found == nil || old.LastSeenAt.After(found.LastSeenAt)) {
			found = old
		}
	}
	return found
}

// prune removes the oldest ended sessions, but last of all a checkout's latest. It
// writes down the endings of the rest, since an agent's sandbox cannot see processes.
func (g Registry) prune(all []*Record) (err error) {
	var latest, earlier []*Record
	for _, r := range slices.Backward(all) {
		switch {
		case r.Live():
		case slices.ContainsFunc(latest, func(later *Record) bool { return later.Checkout == r.Checkout }):
			earlier = append(earlier, r)
		default:
			latest = append(latest, r)
		}
	}
	for i, r := range append(latest, earlier...) {
		if i >= keptEnded || i >= len(latest)+3 {
			err = errors.Join(err, os.Remove(g.cache.Path(fileName(r.ID)+recordSuffix)))
		} else if r.Ending != r.saved {
			err = errors.Join(err, g.save(r))
		}
	}
	return err
}
