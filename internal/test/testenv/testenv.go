// Package testenv finds the test data that is kept outside the repository.
package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Shared returns the path of a file or folder under ../shared, beside the
// checkout. When it is missing the test is skipped, or fails if CI is set.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		stop := t.Skipf
		if os.Getenv("CI") != "" {
			stop = t.Fatalf
		}
		stop("no test data: %v; \"Test data\" in docs/architecture.md says how to get it", err)
	}
	return path
}

// Root returns the top folder of the checkout that the test was built from.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}
