package view

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/pairs"
	"github.com/kindred/kindred/jobs/reduce/events"
)

// Pairs is what all views know of a table's pairs of nodes. Each part is worked
// out once, if it is needed.
type Pairs struct {
	table    *events.Table
	directed bool

	Numbers func() *pairs.Numbers
	sample  func() *pairs.Sample
	scan    func() *pairs.Scan
	// later marks the rows that are not their pair's first.
	later func() bulk.Bits
	// latest are the endings that any view asked for last.
	latest *endings
}

// NewPairs does no work yet.
func NewPairs(table *events.Table, directed bool) *Pairs {
	p := &Pairs{table: table, directed: directed}
	p.Numbers = sync.OnceValue(func() *pairs.Numbers { return pairs.Number(table.Edges, directed) })
	p.sample = sync.OnceValue(func() *pairs.Sample { return pairs.NewSample(table.Edges, table.Weights) })
	p.scan = sync.OnceValue(func() *pairs.Scan { return pairs.NewScan(table.Edges, table.Weights, directed) })
	p.later = sync.OnceValue(func() bulk.Bits {
		// Only slices can tell apart the rows of one pair and one time.
		if table.Slices == nil {
			return p.scan().Later
		}
		return p.laterByContent()
	})
	return p
}

// laterByContent chooses among a pair's earliest rows whatever their order.
func (p *Pairs) laterByContent() bulk.Bits {
	numbers, times := p.Numbers(), p.table.Times
	later, firsts := bulk.NewBits(len(numbers.Of)), slices.Repeat([]int32{-1}, numbers.Size)
	for row, pair := range numbers.Of {
		if pair == pairs.Single {
			continue
		}
		switch first := int(firsts[pair]); {
		case first < 0:
			firsts[pair] = int32(row)
		case (times == nil || times[row] == times[first]) && p.compare(row, first) < 0:
			later.Set(first, 1)
			firsts[pair] = int32(row)
		default:
			later.Set(row, 1)
		}
	}
	return later
}

// compare orders the rows of one pair by their source's checksum, which favours
// no group or slice, and then by their slices' values.
func (p *Pairs) compare(a, b int) (order int) {
	if sums := p.table.Nodes.Checksums; sums != nil {
		order = cmp.Compare(sums[p.table.Edges[a].Source], sums[p.table.Edges[b].Source])
	}
	for _, slice := range p.table.Slices {
		order = cmp.Or(order, cmp.Compare(slice.Codes[a], slice.Codes[b]))
	}
	return order
}
