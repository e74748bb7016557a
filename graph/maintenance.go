package graph

import (
	"context"

	"github.com/base/base/internal/storage"
)

// Check reads the whole store: every checksum, and whether the indexes and the
// dictionary agree. It reports the first fault as an [ErrDamaged].
func (s *Store) Check(ctx context.Context) error { return s.store.Check(ctx) }

// Compact rewrites the store at its smallest. Updates do that by themselves once
// enough has been removed.
func (s *Store) Compact(ctx context.Context) error { return s.store.Compact(ctx) }

// Size returns the bytes that the latest version takes on disk.
func (s *Store) Size() (int64, error) { return s.store.Size() }

// Replace makes a batch the store's whole content, in one commit. It works on a
// damaged store too. Unless keepOldIn is "", the old version is first kept as a
// store in that folder, which must be new or empty. The batch is used up.
func (s *Store) Replace(ctx context.Context, batch *Batch, keepOldIn string) error {
	return s.store.Replace(ctx, (*storage.Batch)(batch), keepOldIn)
}

// Repair is [Store.Replace] with the quads that can still be read, and returns
// how many those are. A quad survives if any one of its four index entries
// does, along with the text of its terms.
func (s *Store) Repair(ctx context.Context, keepOldIn string) (kept int, err error) {
	return s.store.Repair(ctx, keepOldIn)
}
