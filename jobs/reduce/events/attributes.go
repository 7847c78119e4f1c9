package events

import (
	"slices"
	"strconv"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// nodeLoader fills a nodeTable with the attributes that a plan asks for.
type nodeLoader struct {
	nodeTable
	// exclude, if there is one, is the first attribute.
	exclude *attribute
	// labels has an attribute for each of rules, or none without labels.
	labels []*attribute
	rules  []*reduce.GroupingRules
	// groupings holds, for each of labels, each cut's grouping.
	groupings [][]*reduce.Grouping
}

// nodeWorker is one worker's scratch space for node rows.
type nodeWorker struct {
	end
	nodeFinder finder
	// labelFinders has one for each attribute.
	labelFinders []finder
}

func (l *nodeLoader) load(w *nodeWorker, batch *schemas.Batch) error {
	if w.labels == nil {
		w.labels, w.labelFinders = make([][]labelNumber, len(l.attributes)), make([]finder, len(l.attributes))
	}
	w.reset(batch, schemas.ID, bulk.Resized(w.cuts, batch.Rows))
	clear(w.cuts)
	for i, a := range l.attributes {
		if err := a.number(&w.labelFinders[i], batch, a.role, w.cuts, w.labels[i]); err != nil {
			return err
		}
		if l.exclude == nil {
			continue
		}
		// An excluded node's other cells are neither judged nor counted.
		for row, flag := range w.labels[0] {
			if flag == firstLabel && a == l.exclude {
				w.cuts[row] = never
			} else if flag == firstLabel {
				w.labels[i][row] = NoLabel
			}
		}
	}
	clear(w.cuts)
	return l.enter(&w.nodeFinder, &w.end)
}

// group makes each cut's groupings, once all labels are in.
func (l *nodeLoader) group(cuts int) error {
	l.groupings = make([][]*reduce.Grouping, len(l.labels))
	for i, a := range l.labels {
		var grouping *reduce.Grouping
		for cut := range cuts {
			if cut == 0 || l.dated {
				var err error
				if grouping, err = l.rules[i].Group(a.spelled(cut), l.countLabels(a, cut)); err != nil {
					return err
				}
			}
			l.groupings[i] = append(l.groupings[i], grouping)
		}
	}
	return nil
}

// countLabels counts the nodes that have each label at a cut.
func (l *nodeLoader) countLabels(a *attribute, cut int) map[reduce.Label]int64 {
	counts := make([]int64, len(a.labels))
	for node, label := range a.of[:l.size] {
		if !l.dated || int(l.since[node]) <= cut {
			counts[label]++
		}
	}
	byLabel := make(map[reduce.Label]int64, len(counts))
	for number, count := range counts {
		byLabel[a.labels[number]] = count
	}
	return byLabel
}

// finish hands the attributes over, and lets the index go.
func (l *nodeLoader) finish(withKeys bool) Nodes {
	nodes := Nodes{Size: l.size, Checksums: l.checksums}
	for i, a := range l.labels {
		a.of[blank] = NoLabel
		nodes.Labels = append(nodes.Labels, Labels{Of: a.of[:l.size], Names: slices.Clip(a.labels), Groupings: l.groupings[i]})
	}
	if l.exclude != nil {
		nodes.Excluded = make([]bool, l.size)
		for node := range nodes.Excluded {
			nodes.Excluded[node] = l.exclude.of[node] == firstLabel
		}
	}
	// An id that numbers itself may never have been entered.
	direct := min(int(l.index.direct), l.size-firstNumber)
	if l.summed {
		for id := range direct {
			nodes.Checksums[id+firstNumber] = checksum(strconv.Itoa(id))
		}
	}
	if withKeys {
		nodes.Keys = bulk.Make[uint64](l.size)
		for id := range direct {
			nodes.Keys[id+firstNumber] = uint64(id)
		}
		for _, slot := range l.index.slots {
			// An integer has the same key whether or not it numbers itself.
			nodes.Keys[slot.number] = slot.key ^ spread(uint64(slot.tag^tagInteger))
		}
	}
	slots := len(l.index.slots)
	l.index = index{}
	bulk.Reclaim(slots)
	return nodes
}
