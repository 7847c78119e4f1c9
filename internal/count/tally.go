package count

import (
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// Tally counts one grouping's edges by node and by pair of groups. Reaching the nodes
// is most of the cost, so groupings share the pass over the rows, and a [Counter] that
// leaves a few rows out takes those off the Tally of another.
type Tally struct {
	*pass
	grouping int
}

// pass counts a growing prefix of some rows. Each worker has a share of its own,
// since atomic counters would make hubs a bottleneck.
type pass struct {
	*links
	classes *classes
	shares  []share
	counted int
	// The classes at each edge's ends, kept only for a timeline.
	sourceClasses, targetClasses []uint16
}

// NewTallies takes groupings of one table, each with its picked rows. Those whose rows
// are nearly the first's get tallies that share passes, and the others nil.
func NewTallies(graphs []*network.Graph, picked []*bulk.Mask) []*Tally {
	tallies, table := make([]*Tally, len(graphs)), graphs[0]
	rows := &links{graph: table, picked: picked[0], size: picked[0].Before(len(table.Edges))}
	var open *pass
	for i, graph := range graphs {
		if table.Weights != nil || !rows.nearly(graph, picked[i]) {
			continue
		}
		var finer *classes
		if open != nil {
			finer = open.classes.split(graph)
		}
		if finer != nil && newPacking(finer, table.Directed).wordBits > 0 {
			open.classes = finer
		} else {
			open = &pass{links: rows, classes: newClasses(graph)}
		}
		tallies[i] = &Tally{open, len(open.classes.groupings) - 1}
	}
	return tallies
}

// nearly reports whether other links are these, less so few that taking those off
// is quicker than counting afresh.
func (l *links) nearly(graph *network.Graph, picked *bulk.Mask) bool {
	rows := len(graph.Edges)
	return (l.graph.Weights == nil) == (graph.Weights == nil) && l.size-picked.Before(rows) <= l.size/4 && l.picked.Holds(picked, rows)
}

func (p *pass) start() {
	packing, nodes := newPacking(p.classes, p.graph.Directed), len(p.classes.of)
	nodeBytes, newShare := packing.wordBits/8, packing.newShare
	if p.weights != nil {
		nodeBytes, newShare = wideNodeBytes, func() share { return newWideShare(p.classes, 0, p.graph.Directed) }
	}
	// Beyond two, shares may take no more memory than a byte or so an edge.
	p.shares = make([]share, min(bulk.Workers(p.size), 2+p.size/(nodeBytes*nodes+1)))
	bulk.Each(len(p.shares), len(p.shares), func(_, i int) { p.shares[i] = newShare() })
	if p.graph.Times != nil {
		p.sourceClasses, p.targetClasses = bulk.Make[uint16](p.size), bulk.Make[uint16](p.size)
	}
}

// advance counts the picked rows before a row.
func (p *pass) advance(rows int) {
	if p.shares == nil {
		p.start()
	}
	const taskEdges = 256 * blockSize
	from, to := p.counted, p.picked.Before(rows)
	bulk.Each((to-from+taskEdges-1)/taskEdges, len(p.shares), func(worker, task int) {
		var scratch [2][blockSize]uint16
		start := from + task*taskEdges
		p.eachBlock(start, min(start+taskEdges, to), func(first int, edges []network.Edge) {
			sources, targets, weights := scratch[0][:], scratch[1][:], p.weights
			// With one group, the timeline's zeros are right, and untouched they take no memory.
			if p.sourceClasses != nil && (len(p.classes.groupings) > 1 || p.classes.groupings[0].groups > 1) {
				sources, targets = p.sourceClasses[first:], p.targetClasses[first:]
			}
			if weights != nil {
				weights = weights[first:]
			}
			p.shares[worker].add(edges, weights, sources, targets)
		})
	})
	p.counted = to
}

// takeOff counts negatively those of the rows [from, to) that the tally has and a mask does not.
func (t *Tally) takeOff(into share, picked *bulk.Mask, from, to int) {
	var classes [2][blockSize]uint16
	edges, weights := make([]network.Edge, 0, blockSize), make([]int64, 0, blockSize)
	flush := func() {
		into.add(edges, weights, classes[0][:], classes[1][:])
		edges, weights = edges[:0], weights[:0]
	}
	for row := range t.picked.Beyond(picked, from, to) {
		if edges, weights = append(edges, t.graph.Edges[row]), append(weights, -network.WeightOf(t.graph.Weights, row)); len(edges) == blockSize {
			flush()
		}
	}
	flush()
}

// listGroups writes the groups at the ends of those of the rows [from, to) that a mask picks.
func (t *Tally) listGroups(picked *bulk.Mask, from, to int, sources, targets []uint16) {
	groups := &t.classes.groupings[t.grouping]
	if groups.groups == 1 {
		return
	}
	bulk.Split(to-from, bulk.Workers(to-from), func(_, start, end int) {
		read, write := t.picked.Before(from+start), picked.Before(from+start)
		copyUpTo := func(row int) {
			place := t.picked.Before(row)
			groups.relabel(t.sourceClasses[read:place], sources[write:])
			groups.relabel(t.targetClasses[read:place], targets[write:])
			read, write = place+1, write+place-read
		}
		for row := range t.picked.Beyond(picked, from+start, from+end) {
			copyUpTo(row)
		}
		copyUpTo(from + end)
	})
}

// sharesWith returns the pass's shares and, unless it is nil, one more.
func (p *pass) sharesWith(more share) []share {
	if more == nil {
		return p.shares
	}
	return append(slices.Clip(p.shares), more)
}
