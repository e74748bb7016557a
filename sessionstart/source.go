package sessionstart

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/fingerprint"
	"github.com/base/base/internal/tiers"
)

const (
	tierPatience = 2 * time.Second

	// A first adoption gets a second more for each adoptionRate bytes, which
	// is several times what it needs, but ends before a host would end the hook.
	adoptionRate     = 5 << 20
	adoptionPatience = 20 * time.Second

	maxStoreFiles = 512
)

// source is a tier, with a stamp that is the same only while its store is.
type source struct {
	*tiers.Tier
	revision string
	stamp    string // "" when results must not be cached

	fingerprints sync.Map // of *sharedFingerprint, by revision and classes
}

// sharedFingerprint is worked out by the first signal to need it.
type sharedFingerprint struct {
	mu    sync.Mutex
	known bool
	text  string
}

func (s *source) fingerprint(tx *graph.Tx, classes []string) (string, error) {
	entry, _ := s.fingerprints.LoadOrStore(fmt.Sprint(tx.Revision(), classes), &sharedFingerprint{})
	f := entry.(*sharedFingerprint)
	f.mu.Lock()
	defer f.mu.Unlock()
	var err error
	if !f.known {
		f.text, err = fingerprint.OfClasses(tx, classes...)
		f.known = err == nil
	}
	return f.text, err
}

// stampOf covers the store's files as well as its revision, so that a cache
// does not hide damage done to them since.
func stampOf(tier *tiers.Tier) *source {
	s := &source{Tier: tier}
	var err error
	if s.revision, err = tier.Revision(); err != nil || s.revision == "" {
		return s
	}
	stamp, seen := []byte(s.revision), 0
	err = filepath.WalkDir(filepath.Join(tier.Dir(), "store"), func(path string, entry fs.DirEntry, err error) error {
		if seen++; err != nil || seen > maxStoreFiles {
			return errors.Join(err, errors.ErrUnsupported)
		}
		info, err := entry.Info()
		if err == nil && !info.IsDir() {
			stamp = appendFileStamp(append(stamp, path...), info)
		}
		return err
	})
	if err == nil {
		s.stamp = string(stamp)
	}
	return s
}

func appendFileStamp(stamp []byte, info fs.FileInfo) []byte {
	return fmt.Appendf(stamp, " %d %d %d\n", info.Size(), info.ModTime().UnixNano(), info.Mode())
}

// patienceFor returns how long a session waits for a tier.
func patienceFor(tier *tiers.Tier) time.Duration {
	if tier.NeedsAdoption() {
		if info, err := os.Stat(filepath.Join(tier.Dir(), "graph.nq")); err == nil {
			return min(tierPatience+time.Duration(info.Size()/adoptionRate)*time.Second, adoptionPatience)
		}
	}
	return tierPatience
}

// viewAll calls fn with a transaction on each source, and reports whether
// they were still as their stamps say.
func viewAll(ctx context.Context, sources []*source, fn func([]*graph.Tx) error, txs ...*graph.Tx) (current bool, err error) {
	if len(sources) == 0 {
		return true, fn(txs)
	}
	err = sources[0].View(ctx, func(tx *graph.Tx) error {
		current, err = viewAll(ctx, sources[1:], fn, append(txs, tx)...)
		current = current && sources[0].stamp != "" && sources[0].revision == tx.Revision()
		return err
	})
	return current, err
}

// timeoutError says that work was given up.
type timeoutError time.Duration

func (e timeoutError) Error() string {
	return fmt.Sprintf("it was still busy after %s", time.Duration(e).Round(time.Millisecond))
}

// within runs work on a goroutine of its own and gives it up after limit, even
// if it is stuck in a system call. A panic there becomes an error.
func within[T any](ctx context.Context, limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, timeoutError(limit))
	defer cancel()
	done := make(chan result, 1)
	go func() {
		debug.SetPanicOnFault(true) // a mapped file may be cut short under us
		var r result
		defer func() {
			if cause := recover(); cause != nil {
				r.err = fmt.Errorf("internal error: %v", cause)
			}
			done <- r
		}()
		r.value, r.err = work(ctx)
	}()
	select {
	case r := <-done:
		if r.err == nil || ctx.Err() == nil {
			return r.value, r.err
		}
	case <-ctx.Done():
	}
	var none T
	return none, context.Cause(ctx)
}
