package schemas

import (
	"fmt"
	"math"

	"github.com/kindred/kindred/kpa"
)

// Role numbers the columns that a source is asked for.
type Role int

// The roles that every request starts with, and whose columns may be inferred.
// Edge rows have Source and Target, and maybe the two groups and Time. Node rows
// have ID and Group.
const (
	Source Role = iota
	Target
	SourceGroup
	TargetGroup
	ID
	Group
	Time
	// Sign says whether a row makes a link or ends it, in a source that declares such rows.
	Sign
	// UnusedWeight and EdgeType are read only to be checked: the first for zeros,
	// the second for one direction throughout.
	UnusedWeight
	EdgeType
	// UsualRoles is their number.
	UsualRoles
)

// Kind is all that a reader knows of what a column means.
type Kind uint8

// The kinds. Labels are any text or number that is no id and no time.
const (
	IDs Kind = iota
	Labels
	Times
)

// String returns the config key that names a usual role's column.
func (r Role) String() string {
	return [UsualRoles]string{
		"edges.source", "edges.target", "edges.source_group", "edges.target_group",
		"nodes.id", "nodes.group", "edges.time", "the sign", "edges.weight", "edges.directed",
	}[r]
}

// Batch is a run of rows from a source, by column. It belongs to the source,
// which reuses it: a reader may change its cells and ticks, but keeps nothing.
type Batch struct {
	Rows int
	// Offset places the rows among all that the source yields: the ranges
	// [Offset, Offset+Rows) never overlap, start near 0 and leave only small
	// gaps. Where they follow the source's own order, input that is sorted by
	// time needs no sorting.
	Offset int64
	// Columns holds the ids and labels, and Times the times, each by role. Those
	// that were not asked for are empty.
	Columns []Column
	Times   []TimeColumn
	Origin  Origin
}

// NoTime is the tick of a row whose time is empty or NULL.
const NoTime kpa.Tick = math.MinInt64

// TimeColumn is a batch's times. Batches of one source may differ in scale,
// since a column of whole numbers can turn fractional at any row.
type TimeColumn struct {
	Ticks []kpa.Tick
	Scale kpa.Scale
}

// Origin says where a batch's rows came from.
type Origin struct {
	// Name is the file or table, with no secret in it.
	Name string
	// Part is the file's place among the source's files, in path order.
	Part int
	// Lines is set if positions are lines of text rather than rows.
	Lines bool
	// First is the position of the batch's first row in its part, from 1.
	First int64
	// Steps[i] is how far row i is past First; nil means i.
	Steps []uint32
}

// Position returns the line or row number of one of the batch's rows.
func (o *Origin) Position(row int) int64 {
	if o.Steps != nil {
		return o.First + int64(o.Steps[row])
	}
	return o.First + int64(row)
}

// Place names one of the batch's rows for an error message.
func (o *Origin) Place(row int) string {
	if o.Lines {
		return fmt.Sprintf("%s:%d", o.Name, o.Position(row))
	}
	return fmt.Sprintf("%s, row %d", o.Name, o.Position(row))
}
