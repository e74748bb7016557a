package pages

import "golang.org/x/sys/unix"

// stamp is a folder's identity and the time of its last change, which no program can set.
type stamp struct {
	device, inode uint64
	changed       unix.Timespec
}

// stampOf fails where times are whole seconds.
func stampOf(path string) (stamp, bool) {
	var info unix.Stat_t
	err := unix.Stat(path, &info)
	return stamp{info.Dev, info.Ino, info.Ctim}, err == nil && info.Ctim.Nsec != 0
}

// keepsStamps reports whether a folder is on a file system that is known to date
// each change at once. One on a network may answer from a cache.
func keepsStamps(path string) bool {
	var info unix.Statfs_t
	if unix.Statfs(path, &info) != nil {
		return false
	}
	switch uint32(info.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		return true
	}
	return false
}
