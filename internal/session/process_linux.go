package session

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// place is where this process runs, with no number.
var place = sync.OnceValue(func() Process {
	machine, _ := os.Hostname() // what cannot be read is the same for every process here
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	space, _ := os.Readlink("/proc/self/ns/pid")
	return Process{Machine: machine, Boot: strings.TrimSpace(string(boot)), Space: space}
})

func lookUp(pid int) (p processInfo, running bool) {
	dir := "/proc/" + strconv.Itoa(pid)
	stat, _ := os.ReadFile(dir + "/stat")
	// The name, in brackets, may hold anything. See proc_pid_stat(5) for the fields after it.
	const state, parent, started = 0, 1, 19
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= started || fields[state] == "Z" || fields[state] == "X" {
		return p, false
	}
	p.Process = place()
	p.PID = pid
	p.parent, _ = strconv.Atoi(fields[parent]) // the kernel writes numbers
	p.Started, _ = strconv.ParseInt(fields[started], 10, 64)
	program, _ := os.Readlink(dir + "/exe") // a script's is its shell; another user's cannot be read
	p.program = filepath.Base(program)
	return p, true
}

// isGoneFromBelow looks for a process of another space. Only the machine's first space sees all the others.
func (p Process) isGoneFromBelow() bool {
	const firstSpace = "pid:[4026531836]"
	entries, err := os.ReadDir("/proc")
	return err == nil && place().Space == firstSpace && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		pid, _ := strconv.Atoi(entry.Name()) // 0 is no process
		other, running := lookUp(pid)
		space, hidden := os.Readlink("/proc/" + entry.Name() + "/ns/pid")
		return running && other.Started == p.Started && (hidden != nil || space == p.Space)
	})
}
