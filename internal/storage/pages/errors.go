package pages

import (
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"syscall"

	"github.com/base/base/internal/files"
)

// The classes of failure. Package graph exports and describes them.
var (
	ErrBusy        = errors.New("the store is busy")
	ErrDamaged     = errors.New("the store is damaged")
	ErrNewerFormat = errors.New("the store has a newer format")
	ErrReadOnly    = errors.New("the store cannot be written")
	ErrDiskFull    = errors.New("the disk is full")
)

var errReplaced = errors.New("the store was replaced during the write, so nothing was written: try again")

// Damaged returns an [ErrDamaged] that says what is wrong.
func Damaged(what string) error { return fmt.Errorf("%w: %s", ErrDamaged, what) }

// unreadable classes a failure to read a file that the store needs. A lack of
// permission or of file handles says nothing about the store's health.
func unreadable(err error) error {
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		return fmt.Errorf("cannot read the store: %w", err)
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}

// unwritable classes a failure to write in the store's folder.
func unwritable(err error) error {
	const windowsDiskFull = syscall.Errno(112)
	switch {
	case files.IsReadOnly(err):
		return fmt.Errorf("%w: %w", ErrReadOnly, err)
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT),
		runtime.GOOS == "windows" && errors.Is(err, windowsDiskFull):
		return fmt.Errorf("%w: %w", ErrDiskFull, err)
	}
	return err
}
