package local

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// labelNumber is a place in labelTable.labels.
type labelNumber = uint32

// The label numbers that stand for no label.
const (
	noNodeRow labelNumber = iota
	noLabel
)

// cutNumber is a place in a plan's cuts.
type cutNumber = uint16

const never cutNumber = math.MaxUint16

// labelTable numbers the labels that rows carry. It is safe for concurrent use.
type labelTable struct {
	rules *reduce.LabelRules

	lock  sync.RWMutex
	index index
	// spellings is by the index's numbers.
	spellings []spelling
	labels    []reduce.Label
	numbers   map[reduce.Label]labelNumber
}

type spelling struct {
	text  string
	label labelNumber
	// since is the first cut that holds a row spelled so.
	since cutNumber
}

func newLabelTable(rules *reduce.LabelRules) *labelTable {
	return &labelTable{
		rules:     rules,
		index:     newIndex(0, 0),
		spellings: []spelling{unknown: {since: never}, blank: {since: never}},
		labels:    []reduce.Label{noNodeRow: "", noLabel: ""},
		numbers:   map[reduce.Label]labelNumber{"": noLabel},
	}
}

// number sets each row's label. cuts holds the first cut that each row is in;
// rows that are in none are passed over.
func (t *labelTable) number(find *finder, batch *schemas.Batch, role schemas.Role, cuts []cutNumber, labels []labelNumber) error {
	column := &batch.Columns[role]
	var fresh []int
	t.lock.RLock()
	find.lookUp(&t.index, column, 0, labels)
	for row, number := range labels {
		known := &t.spellings[number]
		if labels[row] = known.label; cuts[row] < known.since {
			fresh = append(fresh, row)
		}
	}
	t.lock.RUnlock()
	if len(fresh) == 0 {
		return nil
	}

	t.lock.Lock()
	defer t.lock.Unlock()
	if err := find.insert(&t.index, column, 0, fresh, labels); err != nil {
		return err
	}
	// Every new number gets its spelling, even after a fault, as other workers go on.
	var fault error
	for _, row := range fresh {
		if int(labels[row]) == len(t.spellings) {
			if err := t.add(column.String(row)); err != nil && fault == nil {
				fault = fmt.Errorf("%s: %w", batch.Origin.Place(row), err)
			}
		}
		known := &t.spellings[labels[row]]
		labels[row], known.since = known.label, min(known.since, cuts[row])
	}
	return fault
}

func (t *labelTable) add(text string) error {
	label := t.rules.Label(text)
	if _, seen := t.numbers[label]; !seen {
		t.numbers[label] = labelNumber(len(t.labels))
		t.labels = append(t.labels, label)
	}
	t.spellings = append(t.spellings, spelling{text: text, label: t.numbers[label], since: never})
	return cmp.Or(reduce.CheckSpelling(text), t.rules.CheckCount(len(t.labels)))
}

func (t *labelTable) text(label labelNumber) string {
	t.lock.RLock()
	defer t.lock.RUnlock()
	return string(t.labels[label])
}

// group makes the grouping at one cut, given the nodes that have each label then.
func (t *labelTable) group(cut int, nodes []int64) (*reduce.Grouping, error) {
	var seen []string
	for known := range slices.Values(t.spellings) {
		if int(known.since) <= cut {
			seen = append(seen, known.text)
		}
	}
	counts := make(map[reduce.Label]int64, len(nodes))
	for number, count := range nodes {
		counts[t.labels[number]] = count
	}
	return t.rules.Group(seen, counts)
}
