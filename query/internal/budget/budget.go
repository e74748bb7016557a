// Package budget ends a request that is cancelled, fails or outgrows its memory
// limit. Call [Start] first, and ask [Budget.Alive] in every loop.
package budget

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"unsafe"
)

// ErrMemory is the cause of a request's end at its memory limit.
var ErrMemory = errors.New("the request needs more memory than its limit")

// Exceeded is an [ErrMemory] that names the limit.
type Exceeded int64

func (e Exceeded) Error() string { return fmt.Sprintf("%v of %s", ErrMemory, size(int64(e))) }

// Unwrap returns [ErrMemory].
func (Exceeded) Unwrap() error { return ErrMemory }

// Budget belongs to one run of a request, on one goroutine.
type Budget struct {
	ctx         context.Context
	ended       atomic.Bool
	err         error
	used, limit int64
	unwatch     func() bool
}

// Start begins a run that may hold limit bytes. Call [Budget.Close] after it.
func Start(ctx context.Context, limit int64) *Budget {
	b := &Budget{ctx: ctx, limit: limit}
	b.ended.Store(ctx.Err() != nil)
	if ctx.Done() != nil {
		b.unwatch = context.AfterFunc(ctx, func() { b.ended.Store(true) })
	}
	return b
}

// Close stops watching the context.
func (b *Budget) Close() {
	if b.unwatch != nil {
		b.unwatch()
	}
}

// Alive reports whether the run may go on. It costs one load.
func (b *Budget) Alive() bool { return !b.ended.Load() }

// Fail ends the run. The first error is kept.
func (b *Budget) Fail(err error) {
	if b.err == nil {
		b.err = err
	}
	b.ended.Store(true)
}

// Err returns what ended the run, or nil.
func (b *Budget) Err() error {
	if b.err != nil {
		return b.err
	}
	return b.ctx.Err()
}

// Charge counts bytes as held, or as given back when negative. Past the limit
// it ends the run and returns false.
func (b *Budget) Charge(bytes int) bool {
	b.used += int64(bytes)
	if b.used <= b.limit {
		return true
	}
	if b.err == nil {
		b.Fail(Exceeded(b.limit))
	}
	return false
}

// Affords reports whether bytes may be spent on something that only saves time.
// Such things never take the run past a quarter of its limit.
func (b *Budget) Affords(bytes int) bool { return b.used+int64(bytes) <= b.limit/4 }

func size(bytes int64) string {
	for _, unit := range []struct {
		name  string
		bytes int64
	}{{"GiB", 1 << 30}, {"GB", 1e9}, {"MiB", 1 << 20}, {"MB", 1e6}, {"KiB", 1 << 10}, {"kB", 1e3}} {
		if bytes%unit.bytes == 0 {
			return fmt.Sprintf("%d %s", bytes/unit.bytes, unit.name)
		}
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// Grow returns s with room for n more elements, and charges for what it adds.
func Grow[T any](b *Budget, s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	var element T
	room := max(len(s)+n, 2*cap(s), 8)
	if !b.Charge((room - cap(s)) * int(unsafe.Sizeof(element))) {
		room = len(s) + n
	}
	return append(make([]T, 0, room), s...)
}

// Append is append within the budget.
func Append[T any](b *Budget, s []T, element T) []T {
	if len(s) == cap(s) {
		s = Grow(b, s, 1)
	}
	return append(s, element)
}

// Zeroed returns n zero elements, in s if it has the room.
func Zeroed[T any](b *Budget, s []T, n int) []T {
	if cap(s) < n {
		return Grow(b, s[:0], n)[:n]
	}
	clear(s[:n])
	return s[:n]
}
