package count

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// mixing adds the shares' cells up by the grouping's groups.
func (t *Tally) mixing(shares []share) [][]int64 {
	size, groups := t.classes.size, &t.classes.groupings[t.grouping]
	mixing := network.NewMixing(int(groups.groups))
	for _, share := range shares {
		for source, from := range groups.of[:size] {
			for target, edges := range share.cells()[source*size:][:size] {
				k, l := from, groups.of[target]
				if !t.graph.Directed && k > l {
					k, l = l, k
				}
				if edges != 0 && max(k, l) < groups.groups {
					mixing[k][l] += edges
				}
			}
		}
	}
	return mixing
}

type groupSums struct {
	isolated           int64
	degrees, inDegrees degreeHistogram
}

// groups describes the nodes of each of the grouping's groups.
func (t *Tally) groups(graph *network.Graph, shares []share) []network.Group {
	nodes := len(graph.GroupOf)
	parts := make([][]groupSums, bulk.Workers(nodes))
	bulk.Split(nodes/blockSize+1, len(parts), func(part, from, to int) {
		parts[part] = t.sumNodes(graph, shares, from*blockSize, min(to*blockSize, nodes))
	})

	groups := make([]network.Group, len(graph.Groups))
	for k, name := range graph.Groups {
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

func (t *Tally) sumNodes(graph *network.Graph, shares []share, from, to int) []groupSums {
	groups := make([]groupSums, len(graph.Groups))
	var room [blockSize]nodeEnds
	for ; from < to; from += blockSize {
		block := room[:min(blockSize, to-from)]
		clear(block)
		for _, share := range shares {
			share.addEnds(t.grouping, from, block)
		}
		for i := range block {
			switch k, ends := graph.GroupOf[from+i], &block[i]; {
			case k == network.NoGroup:
			case ends.all == 0:
				groups[k].isolated++
			default:
				groups[k].degrees.at(ends.all).addNode(ends)
				if graph.Directed {
					groups[k].inDegrees.at(ends.in).nodes++
				}
			}
		}
	}
	return groups
}
