package events

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// labelNumber is a place in a dictionary's labels.
type labelNumber = uint32

// cutNumber is a place in a plan's cuts.
type cutNumber = uint16

const never cutNumber = math.MaxUint16

// labelRules say what a column's spellings stand for, and how many labels it may have.
type labelRules interface {
	Label(spelling string) (reduce.Label, error)
	CheckCount(labels int) error
}

// dictionary numbers the labels in one column. It is safe for concurrent use.
type dictionary struct {
	rules labelRules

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
	// since is the first cut that holds a row spelled so; never if the spelling is at fault.
	since cutNumber
}

func newDictionary(rules labelRules) *dictionary {
	return &dictionary{
		rules:     rules,
		index:     newIndex(0, 0),
		spellings: []spelling{unknown: {since: never}, blank: {since: never}},
		labels:    []reduce.Label{NoNodeRow: "", NoLabel: ""},
		numbers:   map[reduce.Label]labelNumber{"": NoLabel},
	}
}

// number sets each row's label. cuts holds the first cut that each row is in;
// rows that are in none are passed over.
func (d *dictionary) number(find *finder, batch *schemas.Batch, role schemas.Role, cuts []cutNumber, labels []labelNumber) error {
	column := &batch.Columns[role]
	var fresh []int
	d.lock.RLock()
	find.lookUp(&d.index, column, 0, labels)
	for row, number := range labels {
		known := &d.spellings[number]
		if labels[row] = known.label; cuts[row] < known.since {
			fresh = append(fresh, row)
		}
	}
	d.lock.RUnlock()
	if len(fresh) == 0 {
		return nil
	}

	d.lock.Lock()
	defer d.lock.Unlock()
	if err := find.insert(&d.index, column, 0, fresh, labels); err != nil {
		return err
	}
	// Every new number gets its spelling before any fault, as other workers go on.
	for _, row := range fresh {
		if int(labels[row]) == len(d.spellings) {
			d.spellings = append(d.spellings, spelling{text: column.String(row), since: never})
		}
	}
	for _, row := range fresh {
		known := &d.spellings[labels[row]]
		if known.since == never {
			if err := d.read(known); err != nil {
				return fmt.Errorf("%s: %w", batch.Origin.Place(row), err)
			}
		}
		labels[row], known.since = known.label, min(known.since, cuts[row])
	}
	return nil
}

func (d *dictionary) read(s *spelling) error {
	label, err := d.rules.Label(s.text)
	if err != nil {
		return err
	}
	if _, seen := d.numbers[label]; !seen {
		d.numbers[label] = labelNumber(len(d.labels))
		d.labels = append(d.labels, label)
	}
	s.label = d.numbers[label]
	return d.rules.CheckCount(len(d.labels) - firstLabel)
}

func (d *dictionary) text(label labelNumber) string {
	d.lock.RLock()
	defer d.lock.RUnlock()
	return string(d.labels[label])
}

// spelled lists the spellings in the rows of a cut.
func (d *dictionary) spelled(cut int) (texts []string) {
	for _, known := range d.spellings {
		if int(known.since) <= cut {
			texts = append(texts, known.text)
		}
	}
	return texts
}

// newSlice codes a slice's label numbers by their values' order.
func newSlice[N uint8 | labelNumber](d *dictionary, numbers []N) Slice {
	slice := Slice{Codes: make([]uint8, len(numbers))}
	for _, label := range slices.Sorted(slices.Values(d.labels[NoLabel:])) {
		slice.Values = append(slice.Values, string(label))
	}
	var codes [math.MaxUint8 + 1]uint8
	for number, label := range d.labels {
		codes[number] = uint8(slices.Index(slice.Values, string(label)))
	}
	for i, number := range numbers {
		slice.Codes[i] = codes[uint8(number)]
	}
	return slice
}

// ofSources turns a slice's codes by node into codes by row.
func (s Slice) ofSources(edges []network.Edge) Slice {
	codes := bulk.Make[uint8](len(edges))
	bulk.Split(len(edges), bulk.Workers(len(edges)), func(_, from, to int) {
		for row, edge := range edges[from:to] {
			codes[from+row] = s.Codes[edge.Source]
		}
	})
	return Slice{s.Values, codes}
}

// sliceRules are those of the slice with this name.
type sliceRules string

func (sliceRules) Label(spelling string) (reduce.Label, error) {
	value, err := reduce.SliceValue(spelling)
	return reduce.Label(value), err
}

func (name sliceRules) CheckCount(values int) error {
	if values > reduce.MaxSliceValues {
		return reduce.TooManySliceValues(string(name))
	}
	return nil
}

// excludeRules are those of nodes.exclude.
type excludeRules struct{}

// excludedLabel is the one label of that column, so its number is firstLabel.
const excludedLabel = "excluded"

func (excludeRules) Label(spelling string) (reduce.Label, error) {
	if excludes, err := reduce.Excludes(spelling); !excludes {
		return "", err
	}
	return excludedLabel, nil
}

func (excludeRules) CheckCount(int) error { return nil }
