package view

import (
	"math/bits"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/reduce/events"
	"github.com/kindred/kindred/schemas"
)

// reason is why a row is dropped. Where two apply, the greater counts, so they
// stand in reverse cleaning order.
type reason uint8

const (
	kept reason = iota
	selfLoop
	notKept
	unlabelled
	unlisted
	excluded
	reasons
)

// cleanRows are the rows that pass the rules for nodes and loops under one
// grouping. Those rules keep or drop all the rows of a pair alike.
type cleanRows struct {
	pairs     *Pairs
	grouping  *reduce.Grouping
	dropLoops bool
	groupOf   []uint16
	kept      *bulk.Mask
	// lost counts, for each worker, the dropped rows by their first cut.
	lost [][][reasons]int64
}

func clean(pairs *Pairs, labels *events.Labels, grouping *reduce.Grouping, dropLoops bool) *cleanRows {
	table := pairs.table
	c := &cleanRows{pairs: pairs, grouping: grouping, dropLoops: dropLoops}
	faults := c.classify(&table.Nodes, labels)
	if !dropLoops && !slices.ContainsFunc(faults[min(int(table.Nodes.Lowest), len(faults)):], func(fault reason) bool { return fault != kept }) {
		return c
	}
	// A bit a node stays in the cache, where a byte would not.
	rows, faulty := len(table.Edges), bulk.NewBits(len(faults))
	for node, fault := range faults {
		faulty.Set(node, bulk.OneIf(fault != kept))
	}
	picked := bulk.NewBits(rows)
	c.lost = make([][][reasons]int64, bulk.Workers(rows))
	bulk.SplitWords(rows, len(c.lost), func(part, from, to int) {
		lost := make([][reasons]int64, len(table.Cuts))
		for cut := 0; from < to; from += bulk.WordRows {
			edges := table.Edges[from:min(from+bulk.WordRows, to)]
			dropped := dropsAmong(edges, faulty, dropLoops)
			picked[from/bulk.WordRows] = dropped ^ (1<<len(edges) - 1)
			for ; dropped != 0; dropped &= dropped - 1 {
				row := from + bits.TrailingZeros64(dropped)
				for row >= table.Cuts[cut].Rows {
					cut++
				}
				edge := table.Edges[row]
				lost[cut][max(faults[edge.Source], faults[edge.Target], selfLoop)] += network.WeightOf(table.Weights, row)
			}
		}
		c.lost[part] = lost
	})
	c.kept = bulk.NewMask(rows, picked)
	return c
}

// dropsAmong returns the bits of one word's rows that are dropped.
func dropsAmong(edges []network.Edge, faulty bulk.Bits, dropLoops bool) (word uint64) {
	loops := uint64(bulk.OneIf(dropLoops))
	for _, edge := range edges {
		ends := faulty[edge.Source/bulk.WordRows]>>(edge.Source%bulk.WordRows) | faulty[edge.Target/bulk.WordRows]>>(edge.Target%bulk.WordRows)
		word = word>>1 | (ends|loops&uint64(bulk.OneIf(edge.Source == edge.Target)))<<(bulk.WordRows-1)
	}
	return word >> (bulk.WordRows - len(edges))
}

// classify gives each node its group, and returns the reasons for which the nodes' edges are dropped.
func (c *cleanRows) classify(nodes *events.Nodes, labels *events.Labels) (faults []reason) {
	c.groupOf, faults = bulk.Make[uint16](nodes.Size), bulk.Make[reason](nodes.Size)
	if labels != nil {
		groups, labelFaults := make([]uint16, len(labels.Names)), make([]reason, len(labels.Names))
		for number, label := range labels.Names {
			switch group := c.grouping.Of(label); group {
			case reduce.Unlabelled:
				groups[number], labelFaults[number] = network.NoGroup, unlabelled
			case reduce.NotKept:
				groups[number], labelFaults[number] = network.NoGroup, notKept
			default:
				groups[number] = uint16(group)
			}
		}
		labelFaults[events.NoNodeRow] = unlisted
		bulk.Split(nodes.Size, bulk.Workers(nodes.Size), func(_, from, to int) {
			for i, label := range labels.Of[from:to] {
				c.groupOf[from+i], faults[from+i] = groups[label], labelFaults[label]
			}
		})
	}
	for node, isExcluded := range nodes.Excluded {
		if isExcluded {
			c.groupOf[node], faults[node] = network.NoGroup, excluded
		}
	}
	return faults
}

// dropped accounts for all that a cut has lost so far.
func (c *cleanRows) dropped(cut int) schemas.Dropped {
	dropped := c.pairs.table.Cuts[cut].Dropped
	for _, part := range c.lost {
		for _, lost := range part[:cut+1] {
			dropped.Excluded += lost[excluded]
			dropped.NoNodeRow += lost[unlisted]
			dropped.NoLabel += lost[unlabelled]
			dropped.NotKept += lost[notKept]
			dropped.SelfLoop += lost[selfLoop]
		}
	}
	return dropped
}
