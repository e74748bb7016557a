package session

import (
	"iter"
	"os"
	"slices"
	"strings"
)

// Process names a process for good, though its number will be given out again.
// It is zero on a system where that cannot be done.
type Process struct {
	PID     int
	Started int64
	Machine string
	Boot    string
	Space   string // of process numbers: a container or a sandbox has its own
}

// processInfo is what the system says of a running process.
type processInfo struct {
	Process
	parent  int
	program string
}

// HostProcess returns the process that runs this hook: the nearest above that is
// not just a shell or another way to start a command.
func HostProcess() Process {
	launchers := strings.Fields("sh bash dash zsh ksh ash fish busybox env timeout nice nohup setsid sudo time")
	for p := range ancestors() {
		if !slices.Contains(launchers, p.program) {
			return p.Process
		}
	}
	return Process{}
}

func ancestors() iter.Seq[processInfo] {
	return func(yield func(processInfo) bool) {
		p, running := lookUp(os.Getppid())
		for running && yield(p) && p.PID > 1 {
			p, running = lookUp(p.parent)
		}
	}
}

// isGone is true only where this process is in a place to tell.
func (p Process) isGone() bool {
	switch here := place(); {
	case p.PID == 0 || p.Machine != here.Machine:
		return false
	case p.Boot != here.Boot:
		return true
	case p.Space != here.Space:
		return p.isGoneFromBelow()
	}
	now, running := lookUp(p.PID)
	return !running || now.Started != p.Started
}
