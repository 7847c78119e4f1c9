package bulk

import (
	"os"
	"syscall"
	"unsafe"
)

// UseHugePages asks the system to back memory with huge pages, where it can.
func UseHugePages(memory []byte) {
	page := uintptr(os.Getpagesize())
	skip := -uintptr(unsafe.Pointer(&memory[0])) % page
	// Only a hint: a kernel that refuses it gives ordinary pages.
	_ = syscall.Madvise(memory[skip:], syscall.MADV_HUGEPAGE)
}
