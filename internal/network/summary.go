package network

import "github.com/kindred/kindred/internal/bulk"

// MaxGroups is the most groups that a graph may have.
const MaxGroups = 1000

// Summary is all that the estimators need to know about a graph.
type Summary struct {
	Directed bool
	Groups   []Group
	// Mixing[k][l] counts the edges from group k to group l. An undirected
	// edge is counted once, in the cell with k ≤ l.
	Mixing [][]int64
	// Timeline is nil for a graph without times.
	Timeline *Timeline
	// Steps is nil without times, or when growth was not counted.
	Steps []GrowthStep
	// Lifetimes is nil unless the edges have times at which they began and ended.
	Lifetimes *Lifetimes
}

// Group describes the nodes of one group.
type Group struct {
	Name string
	// Isolated counts members without an edge, which no other field includes.
	Isolated int64
	// Degrees is the histogram of total degree, ascending, without empty
	// entries. A self-loop adds 2.
	Degrees []DegreeCount
	// Products has an entry for each of Degrees.
	Products []EndProducts
	// InDegrees is the histogram of in-degree, from 0. It is nil if the graph
	// is undirected.
	InDegrees []DegreeCount
}

// EndProducts holds sums over the nodes of one group and total degree. Of a
// node's edge ends, in either direction, c are of cross-group edges and s of
// same-group ones; r is its in-degree.
type EndProducts struct {
	// Σc², Σc·s and Σs².
	CrossSquares, CrossSame, SameSquares float64
	// Σc·r, Σs·r and Σr², which are 0 if the graph is undirected.
	CrossIn, SameIn, InSquares float64
}

// NewMixing returns an empty matrix for [Summary.Mixing]. Its padding keeps
// workers that each fill one off each other's cache lines.
func NewMixing(groups int) [][]int64 {
	const padding = 16
	mixing, cells := make([][]int64, groups), make([]int64, groups*groups+padding)
	for k := range mixing {
		mixing[k] = cells[k*groups:][:groups:groups]
	}
	return mixing
}

// Nodes counts the members that have an edge.
func (g *Group) Nodes() (nodes int64) {
	for _, entry := range g.Degrees {
		nodes += entry.Nodes
	}
	return nodes
}

// Degree is the total degree of the members.
func (g *Group) Degree() (degree int64) {
	for _, entry := range g.Degrees {
		degree += entry.Degree * entry.Nodes
	}
	return degree
}

// Nodes counts the nodes that have an edge.
func (s *Summary) Nodes() (nodes int64) {
	for k := range s.Groups {
		nodes += s.Groups[k].Nodes()
	}
	return nodes
}

// Edges counts all edges, scored or not.
func (s *Summary) Edges() (edges int64) {
	for _, row := range s.Mixing {
		edges += bulk.Sum(row)
	}
	return edges
}

// GroupTotals are the plain counts of one group.
type GroupTotals struct {
	Name          string `json:"name"`
	Nodes         int64  `json:"nodes"`
	IsolatedNodes int64  `json:"isolated_nodes"`
	Degree        int64  `json:"degree"`
	SameEdges     int64  `json:"same_edges"`
	// Degrees is the histogram of total degree.
	Degrees []DegreeCount `json:"degrees"`
}

// Totals lists each group's counts, in the order of Groups.
func (s *Summary) Totals() []GroupTotals {
	totals := make([]GroupTotals, len(s.Groups))
	for k := range s.Groups {
		group := &s.Groups[k]
		totals[k] = GroupTotals{
			Name:          group.Name,
			Nodes:         group.Nodes(),
			IsolatedNodes: group.Isolated,
			Degree:        group.Degree(),
			SameEdges:     s.Mixing[k][k],
			Degrees:       append([]DegreeCount{}, group.Degrees...),
		}
	}
	return totals
}

// MixingCell is one cell of the mixing matrix.
type MixingCell struct {
	SourceGroup string `json:"source_group"`
	TargetGroup string `json:"target_group"`
	Edges       int64  `json:"edges"`
}

// MixingCells lists the cells of Mixing that hold an edge.
func (s *Summary) MixingCells() []MixingCell {
	var count int64
	for _, row := range s.Mixing {
		for _, edges := range row {
			count += min(edges, 1)
		}
	}
	cells := make([]MixingCell, 0, count)
	for k, row := range s.Mixing {
		for l, edges := range row {
			if edges > 0 {
				cells = append(cells, MixingCell{s.Groups[k].Name, s.Groups[l].Name, edges})
			}
		}
	}
	return cells
}
