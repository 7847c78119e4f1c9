package kpa

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/kindred/kindred/internal/network"
)

const (
	// Links within a sixteenth of a half-life share a weight, so an engine needs
	// only a short table of them.
	stepsPerHalfLife = 16
	// Older links would weigh under a millionth.
	mostHalfLives = 20
	fullWeight    = 1 << 26
	// defaultHalfLives is how many half-lives the scored links make up by default.
	defaultHalfLives = 4
)

// linkAges measures how old the scored rows of a timeline are.
type linkAges struct {
	*network.Timeline
	// halfLife is in time; 0 means that age is counted in links.
	halfLife float64
	// totals counts the edges before each row, if a row can hold several.
	totals []int64
}

func newLinkAges(tl *network.Timeline, halfLife float64) *linkAges {
	ages := &linkAges{Timeline: tl, halfLife: halfLife}
	if tl.Edges != nil {
		ages.totals = make([]int64, len(tl.Edges)+1)
		for row, edges := range tl.Edges {
			ages.totals[row+1] = ages.totals[row] + edges
		}
	}
	return ages
}

func (a *linkAges) edgesIn(from, to int) int64 {
	if a.totals == nil {
		return int64(to - from)
	}
	return a.totals[to] - a.totals[from]
}

// rowAt returns the row that holds a scored edge, counted from 0.
func (a *linkAges) rowAt(edge int64) int {
	return a.FirstScored + sort.Search(len(a.Times)-a.FirstScored, func(i int) bool { return a.edgesIn(a.FirstScored, a.FirstScored+i+1) > edge })
}

// age is how many half-lives a row lies before the row end−1. It is the same for
// all rows of one timestamp.
func (a *linkAges) age(row, end int) float64 {
	then, now := a.Times[row], a.Times[end-1]
	switch {
	case a.halfLife == 0:
		middle := func(row int) float64 {
			return float64(a.edgesIn(0, network.FirstOfTie(a.Times, row))+a.edgesIn(0, network.EndOfTie(a.Times, row))) / 2
		}
		return (middle(end-1) - middle(row)) * defaultHalfLives / float64(a.edgesIn(a.FirstScored, end))
	case a.Clock.Scale == network.Fractions:
		return (now.Fraction() - then.Fraction()) / a.halfLife
	}
	return float64(uint64(now-then)) / a.halfLife
}

// decay gives each scored row before end the weight 2^−age, and later ones none.
func (a *linkAges) decay(end int) (steps []network.WeightStep) {
	if end < len(a.Times) {
		steps = append(steps, network.WeightStep{From: a.Times[end]})
	}
	for to := end; to > a.FirstScored; {
		youngest := a.age(to-1, end)
		if youngest > mostHalfLives {
			break
		}
		from := a.FirstScored + sort.Search(to-a.FirstScored, func(i int) bool { return a.age(a.FirstScored+i, end) < youngest+1.0/stepsPerHalfLife })
		weight := math.Exp2(-(youngest + a.age(from, end)) / 2)
		steps, to = append(steps, network.WeightStep{From: a.Times[from], Weight: int64(math.Round(fullWeight * weight))}), from
	}
	slices.Reverse(steps)
	return steps
}

// weigh sums the links under some steps.
func (t *tuner) weigh(ctx context.Context, steps []network.WeightStep) (*network.WeighedLinks, error) {
	switch s := t.summary; {
	case t.Weigh != nil && len(steps) > 0:
		return t.Weigh(ctx, steps)
	case s.Timeline == nil:
		return &network.WeighedLinks{Links: []int64{s.Edges()}, Mixing: s.Mixing}, nil
	default:
		return weighTimeline(s.Timeline, len(s.Groups), steps), nil
	}
}

// weighTimeline sums all the rows of a timeline under some steps.
func weighTimeline(tl *network.Timeline, groups int, steps []network.WeightStep) *network.WeighedLinks {
	return network.WeighSteps(len(steps), len(tl.Times), groups, 0, func(i int, sums *network.WeighedLinks) int64 {
		from, to := network.StepRows(tl.Times, steps, i)
		if mixing, weight, targets := sums.Mixing, steps[i].Weight, tl.Target[from:to]; weight > 0 {
			for row, source := range tl.Source[from:to] {
				mixing[source][targets[row]] += weight * tl.EdgesOf(from+row)
			}
		}
		return tl.EdgesIn(from, to)
	})
}

// scoredMixing counts the scored edges by their groups. If the graph is
// undirected, only the sum of the cells [k][l] and [l][k] has a meaning.
func scoredMixing(s *Summary) [][]int64 {
	tl := s.Timeline
	switch {
	case tl == nil || tl.FirstScored == 0:
		return s.Mixing
	case tl.FirstScored == len(tl.Times):
		return network.NewMixing(len(s.Groups))
	}
	return weighTimeline(tl, len(s.Groups), []network.WeightStep{{From: tl.Times[tl.FirstScored], Weight: 1}}).Mixing
}
