package cli

import (
	"runtime"
	"runtime/debug"
)

// firstCollectionPercent puts the first garbage collection at 32 MB.
const firstCollectionPercent = 800

// delayCollection spares a short command the collections of a young heap, which
// free little and cost a tenth of its time. From the first on, all is as usual.
func delayCollection() {
	usual := debug.SetGCPercent(firstCollectionPercent)
	runtime.AddCleanup(new([64]byte), func(usual int) {
		if since := debug.SetGCPercent(usual); since != firstCollectionPercent {
			debug.SetGCPercent(since)
		}
	}, usual)
}

// bulkCollectionPercent is how far the heap of a bulk load grows between collections.
const bulkCollectionPercent = 40

// collectOften has a bulk load reuse its memory sooner, until restore is called.
// Its heap holds few pointers, so a collection costs less than having the system
// clear fresh pages.
func collectOften() (restore func()) {
	usual := debug.SetGCPercent(bulkCollectionPercent)
	return func() { debug.SetGCPercent(usual) }
}
