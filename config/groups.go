package config

// Grouping is one of several ways to group the nodes.
type Grouping struct {
	Name   string    `key:"name" doc:"Names the grouping's graph, GRAPH_NAME, and its term in the link model."`
	Column string    `key:"column" doc:"The column of the node's label. The default is the name."`
	Bands  []float64 `key:"bands" doc:"Rising numbers that cut a column of numbers into groups, each [from, to)."`
	Groups
}

// Slice splits the edges by a column. One of Edge and Node is set.
type Slice struct {
	Name     string `key:"name" doc:"The slice's name in the results."`
	Edge     string `key:"edge" doc:"A column of the edges."`
	Node     string `key:"node" doc:"A column of the edge's source node, in place of edge."`
	Baseline string `key:"baseline" doc:"The value that the others are compared with."`
}

// Groups turns labels into groups.
type Groups struct {
	Missing  []string   `key:"missing" doc:"Labels that mean none; empty and NULL always do."`
	Merge    []Merge    `key:"merge" doc:"Labels to join under one name."`
	Keep     []string   `key:"keep" doc:"Only these groups, after merging."`
	MinNodes int64      `key:"min_nodes" default:"0" doc:"Pools groups with fewer labelled nodes into the group other."`
	Case     LetterCase `key:"case" enum:"fold,exact" doc:"Whether labels that differ only in letter case, width or inner blanks are one group."`
}

// Merge joins labels into one group.
type Merge struct {
	Name   string   `key:"name" doc:"The group's name."`
	Labels []string `key:"labels" doc:"The labels that it takes."`
}

// LetterCase says whether case tells labels apart; empty means ask.
type LetterCase string

// The choices for letter case.
const (
	FoldCase  LetterCase = "fold"
	ExactCase LetterCase = "exact"
)
