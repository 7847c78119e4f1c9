//go:build !linux

package bulk

// UseHugePages asks the system to back memory with huge pages, where it can.
func UseHugePages([]byte) {}
