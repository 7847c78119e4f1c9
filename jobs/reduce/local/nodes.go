package local

import (
	"fmt"
	"sync"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// nodeTable numbers nodes and remembers their labels. Until it is closed, it is
// safe for concurrent use and takes new nodes.
type nodeTable struct {
	labels *labelTable
	// firstWins settles conflicts by row order, and dated keeps since.
	firstWins, dated bool
	// expected and direct size the index, once the first ids show their kind.
	expected int
	direct   schemas.Cell
	started  sync.Once

	lock  sync.RWMutex
	index index
	// size is one more than the highest node number. The columns are as long,
	// or longer.
	size    int
	labelOf []labelNumber
	// rank orders the rows that gave the labels.
	rank []uint64
	// since is the first cut at which a node has its label.
	since []cutNumber
}

func (t *nodeTable) start(ids *schemas.Column) {
	t.lock.Lock()
	defer t.lock.Unlock()
	small := 0
	for _, cell := range ids.Cells {
		if cell < t.direct {
			small++
		}
	}
	if 2*small > len(ids.Cells) {
		t.index = newIndex(t.direct, 0)
	} else {
		t.index = newIndex(0, t.expected)
	}
	t.size = firstNumber
}

// close ends the table's growth: from then on, any other id is unknown.
func (t *nodeTable) close() {
	t.index.direct = min(t.index.direct, schemas.Cell(t.size-firstNumber))
}

// end is one id column of a batch, on its way to node numbers.
type end struct {
	batch *schemas.Batch
	role  schemas.Role
	space uint32
	// cuts holds the first cut that each row is in.
	cuts []cutNumber
	// labels holds the label that each row gives its node; nil if rows give none.
	labels  []labelNumber
	numbers []uint32
	// pending is scratch space.
	pending []int
}

func (e *end) rank(row int) uint64 {
	origin := &e.batch.Origin
	return uint64(origin.Part)<<40 | uint64(origin.Position(row))<<1 | uint64(e.role&schemas.Target)
}

// checkIDs refuses an empty id in a row that counts.
func (e *end) checkIDs() error {
	for row, cell := range e.batch.Columns[e.role].Cells[:len(e.numbers)] {
		if cell == schemas.Null && e.cuts[row] != never {
			return fmt.Errorf("%s: the id in %s is empty", e.batch.Origin.Place(row), e.role)
		}
	}
	return nil
}

// enter numbers the end's nodes, adding those that are new, and labels them. On
// an edge row, an end without a label is numbered blank.
func (t *nodeTable) enter(find *finder, e *end) error {
	if err := e.checkIDs(); err != nil {
		return err
	}
	ids := &e.batch.Columns[e.role]
	t.started.Do(func() { t.start(ids) })
	if e.role == schemas.ID {
		// Nearly every row of a node table is news.
		for row := len(e.pending); row < len(e.numbers); row++ {
			e.pending = append(e.pending, row)
		}
		e.pending = e.pending[:len(e.numbers)]
	} else if t.findPending(find, e); len(e.pending) == 0 {
		return nil
	}

	t.lock.Lock()
	defer t.lock.Unlock()
	if err := find.insert(&t.index, ids, e.space, e.pending, e.numbers); err != nil {
		return err
	}
	for _, row := range e.pending {
		t.size = max(t.size, int(e.numbers[row])+1)
		if e.labels != nil {
			if err := t.label(e, row); err != nil {
				return err
			}
		}
	}
	return nil
}

// findPending numbers an edge end's known nodes, and lists the rows that may tell
// the table something new.
func (t *nodeTable) findPending(find *finder, e *end) {
	t.lock.RLock()
	defer t.lock.RUnlock()
	find.lookUp(&t.index, &e.batch.Columns[e.role], e.space, e.numbers)
	pending := e.pending[:0]
	for row, node := range e.numbers {
		switch {
		case e.cuts[row] == never:
		case e.labels != nil && e.labels[row] == noLabel:
			e.numbers[row] = blank
		case node == unknown || int(node) >= t.size:
			pending = append(pending, row)
		case e.labels == nil:
		case t.labelOf[node] != e.labels[row] || t.firstWins && e.rank(row) < t.rank[node] || t.dated && e.cuts[row] < t.since[node]:
			pending = append(pending, row)
		}
	}
	e.pending = pending
}

func (t *nodeTable) label(e *end, row int) error {
	node, label := e.numbers[row], e.labels[row]
	if t.size > len(t.labelOf) {
		t.widen()
	}
	had := t.labelOf[node]
	switch {
	case t.firstWins:
		if rank := e.rank(row); had == noNodeRow || rank < t.rank[node] {
			t.labelOf[node], t.rank[node] = label, rank
		}
	case had != noNodeRow && had != label:
		return reduce.Conflict(e.batch.Origin.Place(row), e.batch.Columns[e.role].String(row), t.labels.text(label), t.labels.text(had))
	default:
		t.labelOf[node] = label
	}
	if t.dated && (had == noNodeRow || e.cuts[row] < t.since[node]) {
		t.since[node] = e.cuts[row]
	}
	return nil
}

func (t *nodeTable) widen() {
	size := max(2*t.size, t.expected+firstNumber+1)
	t.labelOf = widened(t.labelOf, size)
	if t.firstWins {
		t.rank = widened(t.rank, size)
	}
	if t.dated {
		t.since = widened(t.since, size)
	}
}

func widened[T comparable](column []T, size int) []T {
	wider := bulk.Make[T](size)
	copy(wider, column)
	return wider
}

// fit gives every node number a label, once all rows are in.
func (t *nodeTable) fit() {
	if t.size > len(t.labelOf) {
		t.widen()
	}
	t.labelOf = t.labelOf[:t.size]
	t.labelOf[blank] = noLabel
}

// grouping groups the labels of the nodes that are known at a cut.
func (t *nodeTable) grouping(cut int) (*reduce.Grouping, error) {
	counts := make([]int64, len(t.labels.labels))
	for node, label := range t.labelOf {
		if !t.dated || int(t.since[node]) <= cut {
			counts[label]++
		}
	}
	return t.labels.group(cut, counts)
}

// count is how many node numbers are in use.
func (t *nodeTable) count() int {
	t.lock.RLock()
	defer t.lock.RUnlock()
	return t.size
}
