//go:build unix

package cli

import "syscall"

// detached outlives its parent's process group, and has no terminal on which ssh could ask for a password.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
