package kpa

// Edge joins two nodes, which are numbered from 0.
type Edge struct {
	Source, Target uint32
}

// NoGroup in [Graph.GroupOf] marks a number that is no node's.
const NoGroup = ^uint16(0)

// MaxEdges is the most edges that a [Graph] may have, so that a degree fits 32
// bits and sums of squared degrees fit 64.
const MaxEdges = 2_000_000_000

// Graph is a labelled multigraph in memory.
type Graph struct {
	Directed bool
	// Groups names the groups.
	Groups []string
	// GroupOf holds each node's index in Groups. Edges may only join nodes
	// that have one.
	GroupOf []uint16
	Edges   []Edge
	// Times holds each edge's time, ascending; nil means no history.
	Times []Tick
	Clock Clock
}
