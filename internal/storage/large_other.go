//go:build !linux

package storage

// makeLarge makes a slice that will be read at random.
func makeLarge[T any](length int) []T { return make([]T, length) }
