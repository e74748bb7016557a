package session

import "golang.org/x/sys/unix"

// place is where this process runs, with no number. A Mac's host name follows
// its network, and a start time there tells one boot from another.
func place() Process { return Process{Machine: "darwin"} }

func lookUp(pid int) (p processInfo, running bool) {
	const zombie = 5
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || int(info.Proc.P_pid) != pid || info.Proc.P_stat == zombie {
		return p, false
	}
	p.Process = place()
	p.PID, p.Started = pid, info.Proc.P_starttime.Nano()
	p.parent, p.program = int(info.Eproc.Ppid), unix.ByteSliceToString(info.Proc.P_comm[:])
	return p, true
}

func (Process) isGoneFromBelow() bool { return false }
