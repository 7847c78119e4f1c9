package kpa

import (
	"math"
	"sync"

	"github.com/kindred/kindred/internal/network"
)

// Tuning holds the tables for a recommender that ranks by popularity.
type Tuning struct {
	// From is the time of the span's first edge, and Edges its length.
	From  Moment `json:"from"`
	Edges int64  `json:"edges"`
	// Theta is the span's θ, which the pairs shrink towards.
	Theta Estimate `json:"theta"`
	// Concentration is m, the weight of the model in edges.
	Concentration *float64 `json:"concentration"`
	// Pairs has every ordered pair of groups, or none if θ is undefined.
	Pairs []TuningPair `json:"pairs"`
	// Alpha is the exponent behind Degrees. Where it is nil every weight is
	// 1, and AlphaReason says why.
	Alpha       *float64       `json:"alpha"`
	AlphaReason string         `json:"alpha_reason,omitempty"`
	Degrees     []TuningDegree `json:"degrees"`
	Backtest    Backtest       `json:"backtest"`
}

// TuningPair says how much one group favours another.
type TuningPair struct {
	SourceGroup string `json:"source_group"`
	TargetGroup string `json:"target_group"`
	// Share is the part of the source group's links that go to the target group.
	Share float64 `json:"share"`
	// Multiplier is Share over what popularity alone would give.
	Multiplier float64 `json:"multiplier"`
}

// TuningDegree covers the degrees [DegreeFrom, DegreeTo). The first starts at
// 0 and the last has no end.
type TuningDegree struct {
	DegreeFrom int64   `json:"degree_from"`
	DegreeTo   *int64  `json:"degree_to"`
	Preference float64 `json:"preference"`
	Weight     float64 `json:"weight"`
}

// Backtest gives the log-loss of predicting a target's group on the last fifth
// of the span, from a fit to the rest. Lower is better.
type Backtest struct {
	Status     Status   `json:"status"`
	Reason     string   `json:"reason,omitempty"`
	TrainEdges int64    `json:"train_edges"`
	TestEdges  int64    `json:"test_edges"`
	Popularity *float64 `json:"popularity"`
	Model      *float64 `json:"model"`
	Table      *float64 `json:"table"`
}

// TuningOptions are the settings of [Tune], and the fits that it builds on.
type TuningOptions struct {
	// Low and High clip multipliers and weights; both 0 means 0.1 and 10.
	// Strength is how much of rich-get-richer the weights take out, from 0 to 1.
	Low, High, Strength float64
	// History and Changes are nil for a graph without times.
	History *History
	Changes *ChangePoints
	// Attachment supplies α; without it every weight is 1.
	Attachment *Attachment
}

func (o *TuningOptions) clip(factor float64) float64 { return min(max(factor, o.Low), o.High) }

// Tune builds the tables from the span: the scored edges since the last accepted
// change, or all of them.
func Tune(s *Summary, options TuningOptions) Tuning {
	if options.Low == 0 && options.High == 0 {
		options.Low, options.High = 0.1, 10
	}
	tuning := Tuning{Pairs: []TuningPair{}}
	tuning.Alpha, tuning.AlphaReason = options.alpha()
	tuning.Degrees = options.degreeTable(s, tuning.Alpha)

	var table *pairTable
	if h := options.History; h == nil {
		snapshot := FitSnapshot(s)
		tuning.Edges, tuning.Theta = s.Edges(), snapshot.Theta
		tuning.Backtest = Backtest{Status: Undefined, Reason: "the edges have no times"}
		if snapshot.Theta.Value != nil {
			table = newPairTable(s.Directed, s.Mixing, popularity(s.Directed, s.Mixing), snapshot.Theta)
		}
	} else {
		from := h.spanStart(options.Changes)
		if tuning.Edges = h.end().edges - from.edges; tuning.Edges > 0 {
			tuning.From = h.momentAt(from.row)
		}
		if reason := h.whyUndefined(); reason != "" {
			tuning.Theta, tuning.Backtest = undefined(reason), Backtest{Status: Undefined, Reason: reason}
		} else {
			table, tuning.Backtest = h.tuneSpan(from, &options)
		}
	}
	if table != nil {
		tuning.Theta, tuning.Concentration = table.theta, &table.concentration
		tuning.Pairs = table.pairs(s.Groups, &options)
	}
	return tuning
}

// spanStart is the last accepted change, or earlier if that leaves under 1% of
// the scored edges.
func (h *History) spanStart(changes *ChangePoints) boundary {
	if changes == nil || len(changes.Changes) == 0 {
		return h.start()
	}
	scored := h.end().edges
	return h.atMost(min(*changes.Changes[len(changes.Changes)-1].EdgesBefore, scored-(scored+99)/100))
}

// tuneSpan fits the table to the edges from a boundary on, and backtests it.
func (h *History) tuneSpan(from boundary, options *TuningOptions) (table *pairTable, backtest Backtest) {
	cut, whyNot := h.backtestCut(from)
	span, test := h.mixingFrom(from.row), h.mixingFrom(cut.row)
	var testing sync.WaitGroup
	if whyNot != "" {
		backtest = Backtest{Status: Undefined, Reason: whyNot}
	} else {
		testing.Go(func() { backtest = h.backtest(from, cut, span, test, options) })
	}
	directed := h.summary.Directed
	table = newPairTable(directed, span, popularity(directed, h.summary.Mixing), h.newReplay().theta(from, h.end()))
	testing.Wait()
	return table, backtest
}

// highestTuningAlpha caps the α behind the weights.
const highestTuningAlpha = 1.5

// alpha picks an α that can be trusted, or says why there is none.
func (o *TuningOptions) alpha() (alpha *float64, whyNone string) {
	switch {
	case o.Attachment == nil:
		return nil, "attachment was not estimated"
	case o.History != nil:
		alpha, whyNone = o.Attachment.HistoricalAlpha.Value, "the history gives no α: "+o.Attachment.HistoricalAlpha.Reason
	case o.Attachment.Alpha.Status == OK:
		alpha = o.Attachment.Alpha.Value
	default:
		whyNone = "the edges have no times, and the snapshot's α cannot stand in: " + o.Attachment.Alpha.Reason
	}
	if alpha == nil {
		return nil, whyNone
	}
	return new(min(max(*alpha, 0), highestTuningAlpha)), ""
}

// degreeTable has a row for each doubling bin up to the highest degree, with
//
//	preference = (k/k₀)^α        weight = preference^−strength,
//
// where k is the bin's mean degree and k₀ that of the median node's bin. If the
// graph is directed, k is the in-degree plus 1.
func (o *TuningOptions) degreeTable(s *Summary, alpha *float64) []TuningDegree {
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
			table[b].Weight = o.clip(math.Pow(table[b].Preference, -o.Strength))
		}
	}
	return table
}
