package network

import (
	"context"
	"slices"
	"sort"

	"github.com/kindred/kindred/internal/bulk"
)

// Timeline is a graph's history by time and group, in columns sorted by time.
// Rows that share a time are in no particular order, and neither are the two
// ends of an undirected edge: no estimate may depend on either. A directed edge
// runs from its Source to its Target.
type Timeline struct {
	Clock Clock
	Times []Tick
	// Source and Target are the groups at the two ends of each row.
	Source, Target []uint16
	// Edges is how many edges each row stands for, at least one; nil means one.
	Edges []int64
	// FirstScored is the first row that the estimators score, always the first
	// of its timestamp. Earlier rows only build up degrees.
	FirstScored int
	// Arrivals counts, by group, the nodes whose first edge is a scored one.
	Arrivals []int64
	// CountPairs counts by pair of nodes the edges in the rows [from, split) and
	// [split, to), each bound the first row of a timestamp or the end. It is
	// called only for a split that passes every other test of a change, and may
	// be nil if no pair repeats.
	CountPairs func(ctx context.Context, from, split, to int) (SplitPairs, error)
}

// Search returns the first row at or after t.
func (tl *Timeline) Search(t Tick) int {
	row, _ := slices.BinarySearch(tl.Times, t)
	return row
}

// EdgesIn counts the edges in rows [from, to).
func (tl *Timeline) EdgesIn(from, to int) int64 {
	if tl.Edges == nil {
		return int64(to - from)
	}
	return bulk.Sum(tl.Edges[from:to])
}

// ScoredEdges counts the edges that the estimators score.
func (tl *Timeline) ScoredEdges() int64 {
	return tl.EdgesIn(tl.FirstScored, len(tl.Times))
}

// EdgesOf counts the edges in one row.
func (tl *Timeline) EdgesOf(row int) int64 {
	if tl.Edges == nil {
		return 1
	}
	return tl.Edges[row]
}

// FirstOfTie returns the first row that has this row's time.
func FirstOfTie(times []Tick, row int) int {
	reach := 1
	for reach <= row && times[row-reach] == times[row] {
		reach *= 2
	}
	from := max(row-reach+1, 0)
	first, _ := slices.BinarySearch(times[from:row], times[row])
	return from + first
}

// EndOfTie returns the first row that is later than this one. Most ties are
// short, so it looks nearby first.
func EndOfTie(times []Tick, row int) int {
	reach := 1
	for row+reach < len(times) && times[row+reach] == times[row] {
		reach *= 2
	}
	from := row + reach/2 + 1
	rest := times[from:min(row+reach, len(times))]
	return from + sort.Search(len(rest), func(i int) bool { return rest[i] > times[row] })
}
