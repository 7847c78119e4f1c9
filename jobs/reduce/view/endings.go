package view

import (
	"slices"
	"sync"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/internal/pairs"
)

// endings are what the views of one cut know of the links' ends, whatever their grouping.
type endings struct {
	cut       int
	collapsed bool
	// Ended is the table's, except that a collapsed pair ends with the last of its rows.
	Ended func() []network.Tick
	// lasting picks the rows that had not ended before the cut.
	lasting func() *bulk.Mask
}

// endingsAt takes a cut, and the first tick past it.
func (p *Pairs) endingsAt(cut int, end network.Tick, collapsed bool) *endings {
	if p.latest != nil && p.latest.cut == cut && p.latest.collapsed == collapsed {
		return p.latest
	}
	e := &endings{cut: cut, collapsed: collapsed}
	e.Ended = sync.OnceValue(func() []network.Tick {
		if collapsed && p.table.Ended != nil {
			return p.lastEnds(p.table.Cuts[cut].Rows)
		}
		return p.table.Ended
	})
	e.lasting = sync.OnceValue(func() *bulk.Mask {
		ended := e.Ended()
		return bulk.Where(len(ended), func(row int) bool { return ended[row] >= end })
	})
	p.latest = e
	return e
}

// lastEnds gives each of the first rows the latest end among those of its pair.
func (p *Pairs) lastEnds(rows int) []network.Tick {
	numbers, ended := p.Numbers(), slices.Clone(p.table.Ended)
	last := slices.Repeat([]network.Tick{network.NoTime}, numbers.Size)
	for row, pair := range numbers.Of[:rows] {
		last[pair] = max(last[pair], ended[row])
	}
	for row, pair := range numbers.Of[:rows] {
		if pair != pairs.Single {
			ended[row] = last[pair]
		}
	}
	return ended
}
