package graph

import "github.com/base/base/internal/storage"

// Snapshot is one version of a store, kept for as long as it is wanted. Any
// number of goroutines may read it at once, and no later update changes it.
type Snapshot struct{ snapshot *storage.Snapshot }

// Snapshot returns the latest version. It can be read until
// [Snapshot.Close], even if the store is closed first.
func (s *Store) Snapshot() (*Snapshot, error) {
	snapshot, err := s.store.Snapshot()
	if err != nil {
		return nil, err
	}
	return &Snapshot{snapshot}, nil
}

// View is [Store.View] on this version. Each call has a transaction of its own.
func (s *Snapshot) View(read func(*Tx) error) error {
	return s.snapshot.View(func(tx *storage.Tx) error { return read((*Tx)(tx)) })
}

// Close lets go of the version, once running transactions have ended.
func (s *Snapshot) Close() error { return s.snapshot.Close() }
