package links

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kindred/kindred/kpa"
)

// Rows is a graph's events in time order. The package only reads its slices.
type Rows struct {
	Directed bool
	// Nodes is one more than the highest node number.
	Nodes int
	// Edges has an entry for each row. Self-loops are passed over.
	Edges []kpa.Edge
	// Times ascend. Rows that share a time do not see each other.
	Times []kpa.Tick
	// Kinds says what each row is; nil means what [FindRepeats] says.
	Kinds []Kind
	// Weights says how many rows each stands for, at least 1; nil means 1.
	Weights []int64
	// FirstScored is the first row of the window. Earlier ones only build up the features.
	FirstScored int
	// Keys has a distinct value for each node, such as a hash of its id, and is
	// needed only if the numbers can differ between two reads of one graph.
	Keys      []uint64
	Groupings []Grouping
}

// Kind is the part that a row plays.
type Kind uint8

// The kinds. A pair, ordered if the graph is directed, has one first link.
const (
	Organic     Kind = iota // a first link that its source chose
	Recommended             // a first link that shapes the features, but shows nobody's taste
	Repeat                  // any later row of a pair
	LeftOut                 // no part of the graph
)

// Grouping is one way to label the nodes.
type Grouping struct {
	Name string
	// Labels has a code for each node.
	Labels []uint32
}

// NoLabel is the code of a node that has none, and so shares it with nobody.
const NoLabel = 0

// FindRepeats calls each pair's earliest row [Organic], and the rest [Repeat].
func FindRepeats(edges []kpa.Edge, directed bool) []Kind {
	kinds, seen := make([]Kind, len(edges)), make(map[kpa.Edge]bool, len(edges))
	for row, pair := range edges {
		if !directed {
			pair = kpa.Edge{Source: min(pair.Source, pair.Target), Target: max(pair.Source, pair.Target)}
		}
		if seen[pair] {
			kinds[row] = Repeat
		}
		seen[pair] = true
	}
	return kinds
}

func (r *Rows) validate() error {
	switch rows := len(r.Edges); {
	case rows > kpa.MaxEdges:
		return fmt.Errorf("there are %d rows, and the limit is %d", rows, kpa.MaxEdges)
	case len(r.Times) != rows || r.Kinds != nil && len(r.Kinds) != rows || r.Weights != nil && len(r.Weights) != rows:
		return fmt.Errorf("times, kinds and weights need an entry for each of the %d rows", rows)
	case r.Keys != nil && len(r.Keys) < r.Nodes || slices.ContainsFunc(r.Groupings, func(g Grouping) bool { return len(g.Labels) < r.Nodes }):
		return fmt.Errorf("keys and labels need an entry for each of the %d nodes", r.Nodes)
	case !slices.IsSorted(r.Times):
		return errors.New("the rows are not in time order")
	}
	for row, edge := range r.Edges {
		if node := max(edge.Source, edge.Target); int(node) >= r.Nodes {
			return fmt.Errorf("row %d names node %d, but there are %d nodes", row, node, r.Nodes)
		}
	}
	return nil
}

func (r *Rows) kind(row int) Kind {
	if edge := r.Edges[row]; edge.Source == edge.Target {
		return LeftOut
	}
	return r.Kinds[row]
}

func (r *Rows) weight(row int) int64 {
	if r.Weights == nil {
		return 1
	}
	return r.Weights[row]
}

func (r *Rows) key(node uint32) uint64 {
	if r.Keys == nil {
		return uint64(node)
	}
	return r.Keys[node]
}
