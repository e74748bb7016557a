package storage

import (
	"context"
	"errors"
	"math/rand/v2"
	"strconv"
	"sync/atomic"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage/pages"
)

// InMemory returns an empty store that is never written to disk.
func InMemory() *Store {
	m := &memory{turn: make(chan struct{}, 1)}
	m.current.Store(&version{pages: pages.Memory{}})
	return &Store{m}
}

type memory struct {
	turn    chan struct{}
	current atomic.Pointer[version]
	closed  atomic.Bool
}

func (m *memory) Revision() (string, error) { return m.current.Load().revision, nil }

func (m *memory) Size() (int64, error) { return 0, nil }

func (m *memory) Close() error {
	m.closed.Store(true)
	return nil
}

func (m *memory) open() (v version, release func() error, err error) {
	if m.closed.Load() {
		return v, nil, ErrClosed
	}
	return *m.current.Load(), nothingToRelease, nil
}

func nothingToRelease() error { return nil }

func (m *memory) write(ctx context.Context, use func(writer) error) error {
	if m.closed.Load() {
		return ErrClosed
	}
	select {
	case m.turn <- struct{}{}:
		defer func() { <-m.turn }()
		return use(m)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (m *memory) commit(_ context.Context, draft *pages.Draft, s state) error {
	m.current.Store(&version{pages: draft.Memory(), state: s, revision: "memory-" + strconv.FormatUint(rand.Uint64(), 16)})
	return nil
}

func (m *memory) keepIn(string) error {
	return errors.New("a store in memory has no files to keep: pass no folder")
}

func (m *memory) salvage(ctx context.Context) (*Batch, error) {
	batch := new(Batch)
	return batch, m.current.Load().within(false, func(tx *Tx) error {
		return batch.addAll(ctx, tx.Quads(tx.Match(rdf.Quad{}, false)))
	})
}
