// Package events loads the sources into a [Table], which never changes afterwards.
//
// Workers turn ids into 32-bit node numbers as the sources yield them, and write
// each batch at its own offset in the columns. The rows are then sorted by time,
// so that each cut is a prefix of them.
package events

import (
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// Table holds the edge rows by column, in time order if they have times. Rows
// that share a time are in no particular order.
type Table struct {
	Edges []network.Edge
	// Times are exact, and Rounded are rounded to history.resolution. They and
	// Window are nil without times.
	Times, Rounded []network.Tick
	Window         *reduce.Window
	// Ended is nil if links cannot end, and Weights if they have none. See [network.Graph].
	Ended   []network.Tick
	Weights []int64
	// Slices has an entry for each slice of the settings, and Cuts for each cut of the plan.
	Slices []Slice
	Cuts   []Cut
	Nodes  Nodes
}

// Cut is the prefix of the rows that one date sees.
type Cut struct {
	Rows int
	// Dropped counts the rest, and the rows that never entered the table.
	Dropped schemas.Dropped
}

// Nodes holds the nodes' attributes, by node number. Some numbers are no node's.
type Nodes struct {
	// Size is more than any number, and Lowest the least that an edge has.
	Size   int
	Lowest uint32
	// Labels has an entry for each of the plan's groupings, or none without labels.
	Labels []Labels
	// Excluded is nil without nodes.exclude.
	Excluded []bool
	// Keys, if the plan asks for them, depend only on the nodes' ids, as numbers do not.
	Keys []uint64
	// Checksums holds the CRC-32 of each id, if an undirected graph has slices.
	Checksums []uint32
}

// Labels is one grouping's column of the nodes.
type Labels struct {
	// Of holds each node's index in Names.
	Of    []uint32
	Names []reduce.Label
	// Groupings holds each cut's. They differ only if edge rows carry the labels.
	Groupings []*reduce.Grouping
}

// The indexes in [Labels.Names] that stand for no label.
const (
	NoNodeRow = iota
	NoLabel
	firstLabel
)

// Slice is a column that splits the edges.
type Slice struct {
	// Values are sorted. The first is empty, and stands for none.
	Values []string
	// Codes holds each row's index in Values.
	Codes []uint8
}
