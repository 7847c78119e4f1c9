package network

// Slice describes the scored edges by the value that a column gives each.
type Slice struct {
	// Values are sorted. A value's code is its index plus 1; the code 0 is no value.
	Values []string
	// Baseline is the index of the value that the others are compared with.
	Baseline int
	// Sources has an entry for each distinct [SourceKey], in any order.
	Sources []SourceSums
	// Timeline holds all edges, those without a value too, and Codes the code of
	// each of its rows. Both are nil without times.
	Timeline *Timeline
	Codes    []uint8
}

// SourceKey describes a node as the source of the scored edges that have one value.
type SourceKey struct {
	// Value is an index into the slice's values, and Group is the node's.
	Value, Group int
	// Edges counts those edges, at least one, and BaselineEdges the node's scored
	// edges with the baseline's value. For the baseline itself the two are equal.
	Edges, BaselineEdges int64
}

// SourceSums holds sums over the sources that share a key. Of a source's Edges, c
// cross between groups, and of its BaselineEdges, b.
type SourceSums struct {
	SourceKey
	Sources int64
	// Σc, Σb, Σc² and Σc·b.
	Cross, BaselineCross    int64
	CrossSquares, CrossBoth float64
}
