package reduce

import (
	"fmt"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/internal/pairs"
)

// KeepBelow is the share of mirrored rows under which repeats are kept. From
// collapseFrom up, the table lists each edge both ways.
const (
	KeepBelow    = 0.90
	collapseFrom = 0.99
)

// SettledRepeats returns what the settings alone say to do with repeated pairs.
// If that is AutoRepeats, count the rows for [JudgePairs].
func SettledRepeats(edges *config.Edges) config.Repeats {
	if edges.Repeats == config.AutoRepeats && edges.IsDirected() {
		return config.KeepRepeats
	}
	return edges.Repeats
}

// A table whose rows pair off is mirrored if under mirroredBelow of its pairs repeat
// in one direction, and from logFrom up is a log of messages and their answers.
const (
	mirroredBelow = 0.01
	logFrom       = 0.10
)

// JudgePairs decides from the cleaned rows that are no loops.
func JudgePairs(source string, counts pairs.Counts) (config.Repeats, error) {
	mirrored, repeated := float64(counts.Mirrored)/float64(max(counts.Edges, 1)), float64(counts.RepeatedOneWay)/float64(max(counts.Pairs, 1))
	switch {
	case mirrored < KeepBelow || repeated >= logFrom:
		return config.KeepRepeats, nil
	case mirrored >= collapseFrom && repeated < mirroredBelow:
		return config.CollapseRepeats, nil
	}
	return "", fmt.Errorf("%s: %.1f%% of the rows pair off with an opposite row, and %.1f%% of the pairs repeat in one direction, "+
		"so the table may or may not list each edge both ways; "+
		"set edges.repeats to collapse (one edge a pair) or keep (one edge a row), or set edges.directed", source, 100*mirrored, 100*repeated)
}
