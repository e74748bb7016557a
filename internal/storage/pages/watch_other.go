//go:build !linux

package pages

// stamp is not trusted on these systems, so each transaction lists the folder.
type stamp struct{}

func stampOf(string) (stamp, bool) { return stamp{}, false }

func keepsStamps(string) bool { return false }
