package reduce

import (
	"fmt"

	"github.com/kindred/kindred/config"
)

// KeepBelow is the share of mirrored rows under which repeats are kept. From
// collapseFrom up, the table lists each edge both ways.
const (
	KeepBelow    = 0.90
	collapseFrom = 0.99
)

// SettledRepeats returns what the settings alone say to do with repeated pairs.
// If that is AutoRepeats, count the rows for [JudgeRepeats].
func SettledRepeats(edges *config.Edges) config.Repeats {
	if edges.Repeats == config.AutoRepeats && edges.IsDirected() {
		return config.KeepRepeats
	}
	return edges.Repeats
}

// JudgeRepeats decides from the cleaned rows that are no loops, of which
// mirrored pair off with a row in the opposite direction.
func JudgeRepeats(source string, mirrored, rows int64) (config.Repeats, error) {
	share := float64(mirrored) / float64(max(rows, 1))
	switch {
	case share < KeepBelow:
		return config.KeepRepeats, nil
	case share >= collapseFrom:
		return config.CollapseRepeats, nil
	}
	return "", fmt.Errorf("%s: %.1f%% of the rows pair off with an opposite row, so the table may or may not list each edge both ways; "+
		"set edges.repeats to collapse (one edge a pair) or keep (one edge a row), or set edges.directed", source, 100*share)
}
