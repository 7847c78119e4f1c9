// Package memory keeps a job within its memory. It estimates nothing: the
// collector works harder as the limit nears, and the job is stopped if the process
// really comes to hold that much.
package memory

import (
	"fmt"
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"

	"github.com/kindred/kindred/config"
)

// Limit is the most that the process may hold. As an error, it has been reached.
type Limit struct {
	Bytes int64
	whose string
}

// LimitOf returns the least of memory_limit, if that is set, and what the system allows.
func LimitOf(configured config.Bytes) Limit {
	least := Limit{Bytes: math.MaxInt64}
	for _, source := range []struct {
		whose string
		limit memlimit.Provider
	}{
		{"the machine's memory", memlimit.FromSystem},
		{"the container's limit", memlimit.FromCgroup},
		{"half the limit on address space (ulimit -v)", halfAddressSpace},
		{"memory_limit", memlimit.Limit(uint64(configured))},
	} {
		if limit, err := source.limit(); err == nil && limit > 0 && limit < uint64(least.Bytes) {
			least = Limit{int64(limit), source.whose}
		}
	}
	return least
}

// halfAddressSpace leaves the other half to the Go runtime's own reservations.
func halfAddressSpace() (uint64, error) {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_AS, &limit)
	return limit.Cur / 2, err
}

func (l Limit) Error() string {
	return fmt.Sprintf("it needs more memory than %s (%s); allow more, ask for fewer groups or periods, or use the Spark engine (engine: sc://host:15002)",
		l.whose, humanize.IBytes(uint64(l.Bytes)))
}
