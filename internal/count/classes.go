package count

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// classSlots is a power of two above [network.MaxGroups], and the most classes that
// there may be: a class taken modulo it needs no bounds check.
const classSlots = 1024

// classes sort the nodes by their groups under several groupings, so that one
// look-up finds them all.
type classes struct {
	size int
	of   []uint16
	// groupings says, for each grouping, which group each class is in.
	groupings []classGroups
}

type classGroups struct {
	// groups is their number, and in of it stands for none.
	groups uint16
	of     [classSlots]uint16
}

// newClasses makes each group a class of the same number.
func newClasses(graph *network.Graph) *classes {
	own := classGroups{groups: uint16(len(graph.Groups))}
	for class := range own.groups + 1 {
		own.of[class] = class
	}
	c := &classes{size: int(own.groups) + 1, of: bulk.Make[uint16](len(graph.GroupOf)), groupings: []classGroups{own}}
	for node, group := range graph.GroupOf {
		c.of[node] = min(group, own.groups)
	}
	return c
}

// split divides the classes by another grouping. It returns nil if they would be too many.
func (c *classes) split(graph *network.Graph) *classes {
	finer := &classes{of: bulk.Make[uint16](len(c.of)), groupings: make([]classGroups, len(c.groupings)+1)}
	added := &finer.groupings[len(c.groupings)]
	added.groups = uint16(len(graph.Groups))
	// numbers holds a class plus 1, by its former class and its group.
	numbers := make([]uint16, c.size*(len(graph.Groups)+1))
	for node, former := range c.of {
		group := min(graph.GroupOf[node], added.groups)
		number := &numbers[int(group)*c.size+int(former)]
		if *number == 0 {
			if finer.size == classSlots {
				return nil
			}
			for i := range c.groupings {
				finer.groupings[i].groups, finer.groupings[i].of[finer.size] = c.groupings[i].groups, c.groupings[i].of[former]
			}
			added.of[finer.size] = group
			finer.size++
			*number = uint16(finer.size)
		}
		finer.of[node] = *number - 1
	}
	return finer
}

// relabel writes the group of each class in a column.
func (g *classGroups) relabel(classes, groups []uint16) {
	groups = groups[:len(classes)]
	for i, class := range classes {
		groups[i] = g.of[class%classSlots]
	}
}
