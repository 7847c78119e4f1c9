package events

import (
	"fmt"
	"math"
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
	"golang.org/x/sys/unix"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/internal/network"
)

// The most memory that a run takes, in bytes.
const (
	baseBytes      = 48 << 20
	workerBytes    = 8 << 20
	nodeBytes      = 64
	edgeBytes      = 12
	timedEdgeBytes = 24
)

const useSpark = "use the Spark engine (engine: sc://host:15002)"

// budget stops a run before it outgrows its memory, rather than leave it to be killed.
type budget struct {
	limit   int64
	whose   string
	perEdge int64
}

func newBudget(configured config.Bytes, timed bool) budget {
	b := budget{limit: math.MaxInt64, perEdge: edgeBytes}
	if timed {
		b.perEdge = timedEdgeBytes
	}
	for _, source := range []struct {
		whose string
		limit memlimit.Provider
	}{
		{"the machine's memory", memlimit.FromSystem},
		{"the container's limit", memlimit.FromCgroup},
		{"half the limit on address space (ulimit -v)", halfAddressSpace},
		{"memory_limit", memlimit.Limit(uint64(configured))},
	} {
		if limit, err := source.limit(); err == nil && limit > 0 && limit < uint64(b.limit) {
			b.limit, b.whose = int64(limit), source.whose
		}
	}
	return b
}

// halfAddressSpace leaves the other half to the Go runtime's own reservations.
func halfAddressSpace() (uint64, error) {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_AS, &limit)
	return limit.Cur / 2, err
}

// mostEdges is how many edges would fit if there were no nodes.
func (b budget) mostEdges() int { return int(min(b.limit/b.perEdge, network.MaxEdges)) }

func (b budget) check(edges, nodes int) error {
	if edges > network.MaxEdges {
		return fmt.Errorf("there are more than %s rows, the local engine's limit; %s", humanize.Comma(network.MaxEdges), useSpark)
	}
	// Small graphs do not keep every worker busy.
	working := min(int64(runtime.GOMAXPROCS(0))*workerBytes, 64*int64(edges+nodes))
	if baseBytes+working+b.perEdge*int64(edges)+nodeBytes*int64(nodes) > b.limit {
		return fmt.Errorf("the graph needs more memory than %s (%s) and stopped at %s edges and %s nodes; allow more, or %s",
			b.whose, humanize.IBytes(uint64(b.limit)), humanize.Comma(int64(edges)), humanize.Comma(int64(nodes)), useSpark)
	}
	return nil
}
