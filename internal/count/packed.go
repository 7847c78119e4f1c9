package count

import (
	"math/bits"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// packing lays a node out in one word, so that more nodes fit the cache and one miss
// serves every grouping. From the low bits up, the word has the node's class, and then
// fields of equal width that count its edge ends: the cross-group ones of each
// grouping, those that come in if the graph is directed, and all of them.
type packing struct {
	classes  *classes
	directed bool
	// wordBits is 0 if no word has the room.
	wordBits, classBits, width int
}

// narrowestField is wide enough that few edges fill one.
const narrowestField = 6

func newPacking(c *classes, directed bool) packing {
	p, needed := packing{classes: c, directed: directed, classBits: bits.Len(uint(c.size - 1))}, narrowestField
	for i := range c.groupings {
		needed = max(needed, bits.Len16(c.groupings[i].groups)+1)
	}
	for _, wordBits := range []int{64, 32, 16} {
		if width := (wordBits - p.classBits) / (p.allField() + 1); width >= needed {
			p.wordBits, p.width = wordBits, width
		}
	}
	return p
}

func (p packing) allField() int { return len(p.classes.groupings) + int(bulk.OneIf(p.directed)) }

// one is 1 in a field.
func (p packing) one(field int) uint64 { return 1 << (p.classBits + field*p.width) }

func (p packing) newShare() share {
	switch p.wordBits {
	case 16:
		return newPackedShare[uint16](p)
	case 32:
		return newPackedShare[uint32](p)
	}
	return newPackedShare[uint64](p)
}

type nodeWord interface{ uint16 | uint32 | uint64 }

// packedShare counts edges without weights, for all groupings at once.
type packedShare[W nodeWord] struct {
	classCells
	packing
	nodes []W
	// groupsOf has each class's groups, in the fields of their groupings, and crossOnes a 1 in each of those.
	groupsOf  [classSlots]W
	crossOnes W
	steps     [blockSize]W
	// carried lists, by block of nodes, the words that filled up. full has the latest.
	carried [][]fullWord[W]
	full    [2 * blockSize]fullWord[W]
}

type fullWord[W nodeWord] struct {
	node   uint32
	counts W
}

func newPackedShare[W nodeWord](p packing) *packedShare[W] {
	c := p.classes
	s := &packedShare[W]{classCells: newClassCells(c), packing: p, nodes: bulk.Make[W](len(c.of)), carried: make([][]fullWord[W], len(c.of)/blockSize+1)}
	for node, class := range c.of {
		s.nodes[node] = W(class)
	}
	for i := range c.groupings {
		s.crossOnes |= W(p.one(i))
		for class, group := range c.groupings[i].of[:c.size] {
			s.groupsOf[class] |= W(group) * W(p.one(i))
		}
	}
	return s
}

// add has its loops in functions of their own, without calls, so that each keeps to the registers.
func (s *packedShare[W]) add(edges []network.Edge, _ []int64, sources, targets []uint16) {
	s.findClasses(edges, sources, targets)
	for _, full := range s.full[:s.countEnds(edges, s.findSteps(sources[:len(edges)], targets))] {
		s.carried[full.node/blockSize] = append(s.carried[full.node/blockSize], full)
	}
}

//go:noinline
func (s *packedShare[W]) findClasses(edges []network.Edge, sources, targets []uint16) {
	nodes, classMask := s.nodes, uint16(s.one(0)-1)
	sources, targets = sources[:len(edges)], targets[:len(edges)]
	for i, edge := range edges {
		sources[i], targets[i] = uint16(nodes[edge.Source])&classMask, uint16(nodes[edge.Target])&classMask
	}
}

// findSteps counts the edges by cell, and returns what each adds to its source's word.
// Adding just under half its range sets a field's top bit if the groups in it differ.
//
//go:noinline
func (s *packedShare[W]) findSteps(sources, targets []uint16) []W {
	cells, size, steps := s.classCells, s.classes.size, s.steps[:len(sources)]
	targets = targets[:len(sources)]
	top, ones, end := uint(s.width-1)%64, s.crossOnes, W(s.one(s.allField()))
	underHalf := ones<<top - ones
	for i, source := range sources {
		cells[int(source)*size+int(targets[i])]++
		differences := s.groupsOf[source%classSlots] ^ s.groupsOf[targets[i]%classSlots]
		steps[i] = W(uint64(differences+underHalf)>>top)&ones | end
	}
	return steps
}

// countEnds returns how many words it has emptied, and listed in full. No count can
// pass that of all ends, so a word is emptied when that one's top bit is set.
//
//go:noinline
func (s *packedShare[W]) countEnds(edges []network.Edge, steps []W) (filled uint) {
	nodes, isFull := s.nodes, W(s.one(s.allField())<<(s.width-1))
	comesIn := W(s.one(len(s.classes.groupings)) * uint64(bulk.OneIf(s.directed)))
	steps = steps[:len(edges)]
	for i, edge := range edges {
		source, target := &nodes[edge.Source], &nodes[edge.Target]
		*source += steps[i]
		if *target += steps[i] + comesIn; (*source|*target)&isFull == 0 {
			continue
		}
		for _, node := range [2]uint32{edge.Source, edge.Target} {
			if nodes[node]&isFull != 0 {
				s.full[filled%uint(len(s.full))] = fullWord[W]{node, nodes[node]}
				nodes[node] &= W(1)<<s.classBits - 1
				filled++
			}
		}
	}
	return filled
}

func (s *packedShare[W]) addEnds(grouping, first int, nodes []nodeEnds) {
	shift := func(field int) uint { return uint(s.classBits+field*s.width) % 64 }
	all, cross, in := shift(s.allField()), shift(grouping), shift(len(s.classes.groupings))
	mask := uint64(1)<<s.width - 1
	inMask := mask * uint64(bulk.OneIf(s.directed))
	add := func(to *nodeEnds, counts uint64) {
		to.all, to.cross, to.in = to.all+counts>>all, to.cross+counts>>cross&mask, to.in+counts>>in&inMask
	}
	for i, counts := range s.nodes[first:][:len(nodes)] {
		add(&nodes[i], uint64(counts))
	}
	for _, full := range s.carried[first/blockSize] {
		add(&nodes[int(full.node)-first], uint64(full.counts))
	}
}
