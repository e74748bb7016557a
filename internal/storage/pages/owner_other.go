//go:build !unix

package pages

// giveToOwner has nothing to do where new files inherit their folder's access.
func giveToOwner(_, _ string) {}
