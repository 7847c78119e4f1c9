package events

import (
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// nodeTable numbers nodes and remembers their attributes. It is safe for concurrent use.
type nodeTable struct {
	attributes []*attribute
	// firstWins settles conflicts by row order, dated keeps since, and summed keeps checksums.
	firstWins, dated, summed bool
	// expected and direct size the index, once the first ids show their kind.
	expected int
	direct   schemas.Cell
	started  sync.Once

	lock  sync.RWMutex
	index index
	// size is one more than the highest node number. The columns that are kept
	// have room for at least as many.
	size, room int
	// rank orders the rows that gave the labels.
	rank []uint64
	// since is the first cut at which a node has its label.
	since     []cutNumber
	checksums []uint32
}

// attribute is a column that describes nodes.
type attribute struct {
	*dictionary
	role schemas.Role
	// of holds each node's label.
	of []labelNumber
}

func (t *nodeTable) addAttribute(role schemas.Role, rules labelRules) *attribute {
	added := &attribute{dictionary: newDictionary(rules), role: role}
	t.attributes = append(t.attributes, added)
	return added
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
	t.grow(firstNumber)
}

// closeList ends the node rows. From then on, no id numbers itself past them.
func (t *nodeTable) closeList() {
	t.index.direct, t.index.next = min(t.index.direct, schemas.Cell(t.size-firstNumber)), uint32(t.size)
}

// end is one id column of a batch, on its way to node numbers.
type end struct {
	batch *schemas.Batch
	role  schemas.Role
	space uint32
	// cuts holds the first cut that each row is in.
	cuts []cutNumber
	// labels holds, for each attribute, what each row gives its node; empty if rows give none.
	labels  [][]labelNumber
	numbers []uint32
	// pending lists the rows that may tell the table something new.
	pending []int
}

func (e *end) reset(batch *schemas.Batch, role schemas.Role, cuts []cutNumber) {
	e.batch, e.role, e.cuts, e.numbers = batch, role, cuts, bulk.Resized(e.numbers, batch.Rows)
	for i := range e.labels {
		e.labels[i] = bulk.Resized(e.labels[i], batch.Rows)
	}
}

func (e *end) rank(row int) uint64 {
	origin := &e.batch.Origin
	return uint64(origin.Part)<<40 | uint64(origin.Position(row))<<1 | uint64(e.role&schemas.Target)
}

// checkIDs refuses an empty id in a row that counts.
func (e *end) checkIDs() error {
	for row, cell := range e.batch.Columns[e.role].Cells[:len(e.numbers)] {
		if cell == schemas.Null && e.cuts[row] != never {
			return fmt.Errorf("%s: the id in %s is empty or marked as missing", e.batch.Origin.Place(row), e.role)
		}
	}
	return nil
}

// lookUp numbers the end's nodes after [nodeTable.closeList], and reports whether it knew them all.
func (t *nodeTable) lookUp(find *finder, e *end) bool {
	t.lock.RLock()
	defer t.lock.RUnlock()
	return find.lookUp(&t.index, &e.batch.Columns[e.role], e.space, e.numbers)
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
		node := e.numbers[row]
		if t.grow(int(node) + 1); t.summed {
			t.checksums[node] = checksum(ids.String(row))
		}
		if len(e.labels) > 0 {
			if err := t.label(e, row); err != nil {
				return err
			}
		}
	}
	return nil
}

func checksum(id string) uint32 { return crc32.ChecksumIEEE([]byte(id)) }

// findPending numbers an edge end's known nodes. Edge rows carry one attribute at most.
func (t *nodeTable) findPending(find *finder, e *end) {
	t.lock.RLock()
	defer t.lock.RUnlock()
	find.lookUp(&t.index, &e.batch.Columns[e.role], e.space, e.numbers)
	var given, known []labelNumber
	if len(e.labels) > 0 {
		given, known = e.labels[0], t.attributes[0].of
	}
	pending := e.pending[:0]
	for row, node := range e.numbers {
		switch {
		case e.cuts[row] == never:
		case given != nil && given[row] == NoLabel:
			e.numbers[row] = blank
		case node == unknown || int(node) >= t.size:
			pending = append(pending, row)
		case given == nil:
		case known[node] != given[row] || t.firstWins && e.rank(row) < t.rank[node] || t.dated && e.cuts[row] < t.since[node]:
			pending = append(pending, row)
		}
	}
	e.pending = pending
}

func (t *nodeTable) label(e *end, row int) error {
	node := e.numbers[row]
	isNew := t.attributes[0].of[node] == NoNodeRow
	if t.dated && (isNew || e.cuts[row] < t.since[node]) {
		t.since[node] = e.cuts[row]
	}
	if t.firstWins {
		if !isNew && e.rank(row) >= t.rank[node] {
			return nil
		}
		isNew, t.rank[node] = true, e.rank(row)
	}
	for i, a := range t.attributes {
		label := e.labels[i][row]
		if !isNew && a.of[node] != label {
			place, id := e.batch.Origin.Place(row), e.batch.Columns[e.role].String(row)
			if a.rules == (excludeRules{}) {
				return reduce.ExclusionConflict(place, id)
			}
			return reduce.Conflict(place, id, a.text(label), a.text(a.of[node]))
		}
		a.of[node] = label
	}
	return nil
}

func (t *nodeTable) grow(size int) {
	if t.size = max(t.size, size); size > t.room {
		t.widen()
	}
}

func (t *nodeTable) widen() {
	t.room = max(2*t.size, t.expected+firstNumber+1)
	for _, a := range t.attributes {
		widen(&a.of, t.room, true)
	}
	widen(&t.rank, t.room, t.firstWins)
	widen(&t.since, t.room, t.dated)
	widen(&t.checksums, t.room, t.summed)
}

func widen[T comparable](column *[]T, size int, kept bool) {
	if kept {
		wider := bulk.Make[T](size)
		copy(wider, *column)
		*column = wider
	}
}
