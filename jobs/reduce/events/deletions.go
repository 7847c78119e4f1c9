package events

import (
	"slices"

	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/internal/pairs"
)

// applyDeletions turns the sorted rows that delete a link into the ends of the
// others, and returns their times. Each ends the oldest link of its pair that has
// begun and lasts, if there is one. Without times, all rows share one.
func (c *columns) applyDeletions(directed bool) (times []network.Tick) {
	if c.deletes == nil {
		return nil
	}
	edges, began := c.edges.values, c.times.get()
	if began == nil {
		began = make([]network.Tick, len(edges))
	}
	waiting := map[uint64][]network.Tick{}
	var links []uint32
	for row, deletes := range c.deletes.values {
		if pair := pairs.Hash(edges[row], directed); deletes {
			waiting[pair], times = append(waiting[pair], began[row]), append(times, began[row])
		} else {
			links = append(links, uint32(row))
		}
	}
	if c.ended == nil {
		c.ended = &column[network.Tick]{values: slices.Repeat([]network.Tick{network.NotEnded}, len(edges))}
		c.all = append(c.all, c.ended)
	}
	for _, row := range links {
		pair := pairs.Hash(edges[row], directed)
		ends := waiting[pair]
		if next, _ := slices.BinarySearch(ends, began[row]); next < len(ends) {
			c.ended.values[row], waiting[pair] = min(c.ended.values[row], ends[next]), ends[next+1:]
		}
	}
	for _, each := range c.all {
		each.arrange(links)
	}
	return times
}
