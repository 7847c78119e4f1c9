package kpa

import (
	"math"

	"github.com/kindred/kindred/internal/network"
)

// TuningDegree covers the degrees [DegreeFrom, DegreeTo). The first starts at
// 0 and the last has no end.
type TuningDegree struct {
	DegreeFrom int64   `json:"degree_from"`
	DegreeTo   *int64  `json:"degree_to"`
	Preference float64 `json:"preference"`
	Weight     float64 `json:"weight"`
}

// highestTuningAlpha caps the α behind the weights.
const highestTuningAlpha = 1.5

// alpha picks an α that can be trusted, or says why there is none.
func (t *tuner) alpha() (alpha *float64, whyNone string) {
	if t.Attachment == nil {
		return nil, "attachment was not estimated"
	}
	fit, whyNone := t.Attachment.HistoricalAlpha, "the history gives no α to rely on: "
	if t.ages == nil {
		fit, whyNone = t.Attachment.Alpha, "the edges have no times, and the snapshot's α cannot stand in: "
	}
	if fit.Status != OK && (fit.Status != AtBound || t.ages == nil) {
		return nil, whyNone + fit.Reason
	}
	return new(min(max(*fit.Value, 0), highestTuningAlpha)), ""
}

// degreeTable has a row for each doubling bin up to the highest degree, with
//
//	preference = (k/k₀)^α        weight = preference^(−strength·n/(n + 50)),
//
// where k is the bin's mean degree and k₀ that of the median node's bin. If the
// graph is directed, k is the in-degree plus 1. n counts the scored edges.
func (t *tuner) degreeTable(alpha *float64, scoredEdges int64) []TuningDegree {
	s, strength := t.summary, t.Strength*confidence(float64(scoredEdges))
	bins := doublingBins(mergedDegrees(s, s.Directed))
	degreeOf := func(b int) float64 {
		from, to := network.DegreeBinRange(b)
		mean := float64(from+to-1) / 2 // an empty bin's middle
		if bins[b].Nodes > 0 {
			mean = bins[b].MeanDegree()
		}
		if s.Directed {
			return mean + 1
		}
		return max(mean, 1) // a newcomer ranks like a node with one edge
	}
	median, nodes := 0, s.Nodes()
	for reached := bins[0].Nodes; 2*reached < nodes && median+1 < len(bins); reached += bins[median].Nodes {
		median++
	}
	table := make([]TuningDegree, len(bins))
	for b := range table {
		from, to := network.DegreeBinRange(b)
		table[b] = TuningDegree{DegreeFrom: from, Preference: 1, Weight: 1}
		if b < len(table)-1 {
			table[b].DegreeTo = &to
		}
		if alpha != nil {
			table[b].Preference = math.Pow(degreeOf(b)/degreeOf(median), *alpha)
			table[b].Weight = t.bounds.clip(math.Pow(table[b].Preference, -strength))
		}
	}
	return table
}
