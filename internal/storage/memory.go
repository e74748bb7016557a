package storage

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage/pages"
)

// InMemory returns an empty store that is never written to disk.
func InMemory() *Store {
	m := new(memory)
	m.current.Store(&version{pages: pages.Memory{}})
	return newStore(m, math.MaxInt64)
}

type memory struct {
	current atomic.Pointer[version]
	closed  atomic.Bool
}

func (m *memory) Revision() (string, error) { return m.current.Load().revision, nil }

func (m *memory) Size() (int64, error) { return 0, nil }

func (m *memory) Close() error {
	m.closed.Store(true)
	return nil
}

func (m *memory) open() (*version, error) {
	if m.closed.Load() {
		return nil, ErrClosed
	}
	return m.current.Load(), nil
}

func (m *memory) forget() error { return nil }

func (m *memory) lock(context.Context, time.Time, time.Duration) (writer, error) {
	_, err := m.open()
	return m, err
}

func (m *memory) Unlock() error { return nil }

func (m *memory) commit(_ context.Context, draft *pages.Draft, s state, cache *sharedCache) error {
	m.current.Store(&version{
		pages: draft.Memory(), state: s, revision: "memory-" + strconv.FormatUint(rand.Uint64(), 16),
		cache: cache.after(draft), committed: extent{draft.Next(), s.termCount},
	})
	return nil
}

func (m *memory) keepIn(string) error {
	return errors.New("a store in memory has no files to keep: pass no folder")
}

func (m *memory) salvage(ctx context.Context) (*Batch, error) {
	batch := new(Batch)
	return batch, m.current.Load().within(false, func(tx *Tx) error {
		return batch.addAll(ctx, tx.Quads(rdf.Quad{}, false))
	})
}
