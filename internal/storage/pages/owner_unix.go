//go:build unix

package pages

import (
	"os"
	"path/filepath"
	"syscall"
)

// giveToOwner hands a new folder of the store, with its files, to the store's
// owner. One write by root, under sudo or from a container, would otherwise shut
// that user out. Where the system refuses, the write goes ahead all the same.
func giveToOwner(store, folder string) {
	if os.Geteuid() != 0 {
		return
	}
	root, err := os.OpenRoot(store) // the owner's links must not lead root elsewhere
	if err != nil {
		return
	}
	defer func() { _ = root.Close() }()
	info, err := root.Stat(".")
	if err != nil {
		return
	}
	owner, ok := info.Sys().(*syscall.Stat_t)
	if !ok || owner.Uid == 0 {
		return
	}
	entries, _ := os.ReadDir(filepath.Join(store, folder))
	for _, entry := range entries {
		_ = root.Lchown(filepath.Join(folder, entry.Name()), int(owner.Uid), int(owner.Gid))
	}
	_ = root.Lchown(folder, int(owner.Uid), int(owner.Gid))
}
