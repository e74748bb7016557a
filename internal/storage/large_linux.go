package storage

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// makeLarge makes a slice that will be read at random. Past a few megabytes it
// asks for huge pages: a load otherwise spends much of its time on page
// faults and address translation, and more as it grows.
func makeLarge[T any](length int) []T {
	const hugePage = 2 << 20
	slice := make([]T, length)
	var element T
	if size := length * int(unsafe.Sizeof(element)); size >= 2*hugePage {
		start := unsafe.Pointer(unsafe.SliceData(slice))
		// It is only advice, which a kernel without huge pages refuses.
		_ = unix.Madvise(unsafe.Slice((*byte)(start), size)[-uintptr(start)%hugePage:], unix.MADV_HUGEPAGE)
	}
	return slice
}
