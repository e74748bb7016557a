package cli

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// firstCollectionPercent puts the first garbage collection at 32 MB.
const firstCollectionPercent = 800

// delayCollection spares a short command the collections of a young heap, which
// free little and cost a tenth of its time. From the first on, all is as usual.
var delayCollection = sync.OnceFunc(func() {
	usual := debug.SetGCPercent(firstCollectionPercent)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
})
