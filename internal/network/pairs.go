package network

// SplitPairs describes the pairs of nodes that have an edge on either side of a
// split of the history. A pair is ordered if the graph is directed.
type SplitPairs struct {
	Same, Cross PairSums
}

// PairSums holds sums over pairs that have b edges before a split and a after it.
type PairSums struct {
	// Σb and Σa.
	Before, After int64
	// Σb², Σb·a and Σa².
	BeforeSquares, BeforeAfter, AfterSquares float64
}
