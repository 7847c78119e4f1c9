package memory

import (
	"fmt"
	"os"
)

// resident returns the bytes that the process holds, or 0 if the system does not say.
func resident() int64 {
	var size, pages int64
	text, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(text), &size, &pages)
	return pages * int64(os.Getpagesize())
}
