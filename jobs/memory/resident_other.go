//go:build !linux

package memory

import "golang.org/x/sys/unix"

// resident returns the most bytes that the process has held, which is as near as
// macOS comes without cgo.
func resident() int64 {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage)
	return usage.Maxrss
}
