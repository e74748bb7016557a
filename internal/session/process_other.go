//go:build !linux && !darwin

package session

func place() Process { return Process{} }

func lookUp(int) (p processInfo, running bool) { return p, false }

func (Process) isGoneFromBelow() bool { return false }
