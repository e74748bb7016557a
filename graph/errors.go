package graph

import (
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/storage/pages"
)

// Errors of any call on a store. Test for them with errors.Is.
var (
	// ErrDamaged means that a file is missing or fails a check. See [Store.Repair].
	ErrDamaged = pages.ErrDamaged
	// ErrNewerFormat means that a later release wrote the store. It is left untouched.
	ErrNewerFormat = pages.ErrNewerFormat
	// ErrClosed means that [Store.Close] or [Snapshot.Close] has been called.
	ErrClosed = storage.ErrClosed
)

// Errors of writes. Test for them with errors.Is.
var (
	// ErrBusy means that another writer kept its turn past [Options.LockTimeout].
	// The message names that process.
	ErrBusy = pages.ErrBusy
	// ErrReadOnly means that the folder cannot be written. Reads still work.
	ErrReadOnly = pages.ErrReadOnly
	// ErrDiskFull means that the disk or the user's quota has no room.
	ErrDiskFull = pages.ErrDiskFull
)
