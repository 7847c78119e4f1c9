// Package view says which rows of an event table count for a date and a grouping.
// It masks rows, and changes none.
package view

import (
	"math"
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
	*endings
	Rows     int
	Grouping *reduce.Grouping
	Dropped  schemas.Dropped
	// End is the first tick past the cut, and ScoredFrom the first that is scored.
	End, ScoredFrom network.Tick
	// Newest is the exact time of the last edge, if any has one.
	Newest network.Tick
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

	dropLoops bool
}

func newLinks(from *cleanRows, collapse bool) *Links {
	table := from.pairs.table
	links := &Links{Table: table, Pairs: from.pairs, Collapsed: collapse, All: from.kept, dropLoops: from.dropLoops}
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
	v.endings = l.Pairs.endingsAt(cut, v.End, l.Collapsed)
	return v
}

// Ungrouped picks the rows that would be links if every node had a group.
func (l *Links) Ungrouped() *bulk.Mask {
	edges := l.Table.Edges
	picked := bulk.Where(len(edges), func(row int) bool { return !l.dropLoops || edges[row].Source != edges[row].Target })
	if l.Collapsed {
		return picked.Without(len(edges), l.Pairs.later())
	}
	return picked
}

// Live picks the links that had not ended before the cut.
func (v *View) Live() *bulk.Mask { return v.All.And(v.lasting(), len(v.Table.Edges)) }

// Slice picks those of a mask's rows that have one of some values in a slice.
func (v *View) Slice(of *bulk.Mask, slice int, values ...string) *bulk.Mask {
	var wanted [math.MaxUint8 + 1]bool
	for code, value := range v.Table.Slices[slice].Values {
		wanted[code] = slices.Contains(values, value)
	}
	codes := v.Table.Slices[slice].Codes
	return of.And(bulk.Where(len(codes), func(row int) bool { return wanted[codes[row]] }), len(codes))
}
