// Package view says which rows of an event table count for a date and a grouping.
// It masks rows, and changes none.
package view

import (
	"slices"
	"sync"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/reduce/events"
	"github.com/kindred/kindred/schemas"
)

// View is a table at one cut, under one grouping. It is safe for concurrent use.
// Its masks cover the whole table, so only their first Rows rows count.
type View struct {
	*Links
	Rows     int
	Grouping *reduce.Grouping
	Dropped  schemas.Dropped
	// End is the first tick past the cut, and ScoredFrom the first that is scored.
	End, ScoredFrom network.Tick
	// Newest is the exact time of the last edge, if any has one.
	Newest network.Tick

	// Ended is the table's, except that a collapsed pair ends with the last of its rows.
	Ended func() []network.Tick
}

// Links are the rows that are edges. The views of successive cuts share them for
// as long as the groups, and the decision on repeats, stay the same.
type Links struct {
	Table *events.Table
	Pairs *Pairs
	// Graph has the table's columns and each node's group. Its times are rounded,
	// and it has no weights if the repeats are Collapsed.
	Graph     *network.Graph
	Collapsed bool
	// All picks every link that was made.
	All *bulk.Mask
	// First picks each pair's earliest. Count it without the weights.
	First func() *bulk.Mask
}

func newLinks(from *cleanRows, collapse bool) *Links {
	table := from.pairs.table
	links := &Links{Table: table, Pairs: from.pairs, Collapsed: collapse, All: from.kept}
	links.Graph = &network.Graph{
		Directed: from.pairs.directed, Groups: from.grouping.Names, GroupOf: from.groupOf,
		Edges: table.Edges, Times: table.Rounded, Weights: table.Weights,
	}
	if table.Window != nil {
		links.Graph.Clock = table.Window.Clock
	}
	links.First = sync.OnceValue(func() *bulk.Mask { return from.kept.Without(len(table.Edges), from.pairs.later()) })
	if collapse {
		links.All, links.Graph.Weights = links.First(), nil
	}
	return links
}

func (l *Links) at(cut int) *View {
	table := l.Table
	v := &View{Links: l, Rows: table.Cuts[cut].Rows, End: reduce.Open, ScoredFrom: network.NoTime, Newest: network.NoTime}
	if edges := l.All.Before(v.Rows); table.Window != nil {
		if edges > 0 {
			v.Newest = table.Times[l.All.Row(edges-1)]
		}
		v.End, v.ScoredFrom = table.Window.Ends[cut], table.Window.FirstScored(cut, v.Newest)
	}
	v.Ended = sync.OnceValue(func() []network.Tick {
		if l.Collapsed && table.Ended != nil {
			return l.Pairs.lastEnds(v.Rows)
		}
		return table.Ended
	})
	return v
}

// Live picks the links that had not ended before the cut.
func (v *View) Live() *bulk.Mask {
	ended := v.Ended()
	if ended == nil {
		return v.All
	}
	return v.All.Where(len(ended), func(row int) bool { return ended[row] >= v.End })
}

// Slice picks those of a mask's rows that have one of some values in a slice.
func (v *View) Slice(of *bulk.Mask, slice int, values ...string) *bulk.Mask {
	var wanted [reduce.MaxSliceValues + 1]bool
	for code, value := range v.Table.Slices[slice].Values {
		wanted[code] = slices.Contains(values, value)
	}
	return of.Where(len(v.Table.Edges), func(row int) bool { return wanted[v.Table.SliceCode(slice, row)] })
}
