//go:build darwin || dragonfly || freebsd || netbsd || openbsd

package workspace

import "syscall"

// descriptorLimit returns how many files the process may open, on a system whose watches count against that.
func descriptorLimit() (limit uint64, counts bool) {
	var files syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files); err != nil {
		const macDefault = 256
		return macDefault, true
	}
	return uint64(files.Cur), true //nolint:unconvert // it is signed on FreeBSD
}
