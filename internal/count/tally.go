package count

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// tally counts edges by node and by pair of groups. Each worker has a share of
// its own, since atomic counters would make hubs a bottleneck.
type tally struct {
	*links
	shares []*share
	// The groups of each edge's ends, kept only for a timeline.
	sourceGroups, targetGroups []uint16
}

func newTally(l *links) *tally {
	// Beyond two, shares may take no more memory than a byte or so an edge.
	t := &tally{links: l, shares: make([]*share, min(bulk.Workers(l.size), 2+l.size/(shareBytes(l)*len(l.graph.GroupOf)+1)))}
	bulk.Each(len(t.shares), len(t.shares), func(_, i int) { t.shares[i] = newShare(l) })
	if l.times != nil {
		t.sourceGroups, t.targetGroups = bulk.Make[uint16](l.size), bulk.Make[uint16](l.size)
	}
	return t
}

func (t *tally) add(from, to int) {
	const taskEdges = 256 * blockSize
	bulk.Each((to-from+taskEdges-1)/taskEdges, len(t.shares), func(worker, task int) {
		var scratch [2][blockSize]uint16
		start := from + task*taskEdges
		t.eachBlock(start, min(start+taskEdges, to), func(first int, edges []network.Edge) {
			sources, targets := scratch[0][:], scratch[1][:]
			// With one group, the timeline's zeros are right, and untouched they take no memory.
			if t.sourceGroups != nil && len(t.graph.Groups) > 1 {
				sources, targets = t.sourceGroups[first:], t.targetGroups[first:]
			}
			if t.weights != nil {
				t.shares[worker].addWeighted(t.graph, edges, t.weights[first:], sources, targets)
			} else {
				t.shares[worker].add(edges, sources, targets)
			}
		})
	})
}

func (t *tally) mixing() [][]int64 {
	groups := len(t.graph.Groups)
	mixing := network.NewMixing(groups)
	for _, share := range t.shares {
		for cell, edges := range share.cells[:groups*groups] {
			k, l := cell/groups, cell%groups
			if !t.graph.Directed && k > l {
				k, l = l, k
			}
			mixing[k][l] += edges
		}
	}
	return mixing
}

type groupSums struct {
	isolated           int64
	degrees, inDegrees degreeHistogram
}

func (t *tally) groups() []network.Group {
	nodes := len(t.graph.GroupOf)
	parts := make([][]groupSums, bulk.Workers(nodes))
	bulk.Split(nodes/blockSize+1, len(parts), func(part, from, to int) { parts[part] = t.sumNodes(from*blockSize, min(to*blockSize, nodes)) })

	groups := make([]network.Group, len(t.graph.Groups))
	for k, name := range t.graph.Groups {
		total := &parts[0][k]
		for _, part := range parts[1:] {
			total.isolated += part[k].isolated
			total.degrees.merge(&part[k].degrees)
			total.inDegrees.merge(&part[k].inDegrees)
		}
		groups[k] = network.Group{Name: name, Isolated: total.isolated}
		groups[k].Degrees, groups[k].Products = total.degrees.entries()
		groups[k].InDegrees, _ = total.inDegrees.entries()
	}
	return groups
}

func (t *tally) sumNodes(from, to int) []groupSums {
	groups := make([]groupSums, len(t.graph.Groups))
	var room [blockSize]nodeEnds
	for ; from < to; from += blockSize {
		block := room[:min(blockSize, to-from)]
		clear(block)
		for _, share := range t.shares {
			share.addEnds(from, block)
		}
		for i := range block {
			k, at := t.graph.GroupOf[from+i], &block[i]
			switch degree := at[sameEnds] + at[crossEnds]; {
			case k == network.NoGroup:
			case degree == 0:
				groups[k].isolated++
			default:
				groups[k].degrees.at(degree).addNode(at)
				if t.graph.Directed {
					groups[k].inDegrees.at(at[inEnds]).nodes++
				}
			}
		}
	}
	return groups
}
