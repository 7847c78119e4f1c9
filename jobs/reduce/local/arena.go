package local

import (
	"fmt"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/kindred/kindred/internal/bulk"
)

// arena is a column that grows without moving, so that workers can fill it
// before its length is known. It reserves addresses outside the Go heap, and
// takes memory only for what is written.
type arena[T comparable] struct {
	reserved []byte
	lock     sync.Mutex
	writable int
}

// arenaStep is how many bytes become writable at a time.
const arenaStep = 32 << 20

func (a *arena[T]) size(rows int) int {
	var value T
	return (rows*int(unsafe.Sizeof(value))/arenaStep + 1) * arenaStep
}

// reserve returns the column at its greatest length. Only rows that extend has
// covered may be touched, and none after release.
func (a *arena[T]) reserve(rows int) (column []T, err error) {
	if a.reserved, err = unix.Mmap(-1, 0, a.size(rows), unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON); err != nil {
		return nil, fmt.Errorf("reserving memory for the edges: %w; set a lower memory_limit", err)
	}
	bulk.UseHugePages(a.reserved)
	return unsafe.Slice((*T)(unsafe.Pointer(&a.reserved[0])), rows), nil
}

// extend may be called concurrently. It does nothing if nothing is reserved.
func (a *arena[T]) extend(rows int) error {
	a.lock.Lock()
	defer a.lock.Unlock()
	if size := min(a.size(rows), len(a.reserved)); size > a.writable {
		if err := unix.Mprotect(a.reserved[a.writable:size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
			return fmt.Errorf("the system has no more memory for the edges (%w); %s", err, useSpark)
		}
		a.writable = size
	}
	return nil
}

func (a *arena[T]) release() error {
	reserved := a.reserved
	if a.reserved, a.writable = nil, 0; reserved == nil {
		return nil
	}
	return unix.Munmap(reserved)
}
