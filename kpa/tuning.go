package kpa

import (
	"context"
	"math"

	"github.com/kindred/kindred/internal/network"
)

// Tuning holds the tables for a recommender that ranks by popularity.
type Tuning struct {
	// Edges counts the first links that the pairs are fitted to, and From is the
	// time of the oldest.
	From  Moment `json:"from"`
	Edges int64  `json:"edges"`
	// EffectiveEdges is what they are worth, weighted by age: (Σw)²/Σw².
	EffectiveEdges float64 `json:"effective_edges"`
	Affinity       float64 `json:"affinity"`
	// Theta is those links' θ, with "same" meaning the same label.
	Theta Estimate `json:"theta"`
	// RecentTheta is θ over all rows since the last accepted change. It moves at
	// once when something breaks, which the tables are made not to do.
	RecentTheta *float64 `json:"recent_theta"`
	// Concentration is the weight of the model, in edges, in where links go that leave
	// a group, and OwnConcentration in how many stay.
	Concentration    *float64 `json:"concentration"`
	OwnConcentration *float64 `json:"own_concentration"`
	// Pairs has every ordered pair of groups, or none if θ is undefined.
	Pairs []TuningPair `json:"pairs"`
	// Multipliers has those of the pairs alone, under [TuningOptions.OnlyFactors].
	Multipliers []float64 `json:"-"`
	// PooledOwn holds the multiplier of each pooled label towards itself.
	PooledOwn []float64 `json:"-"`
	// Clipped counts the multipliers and weights that were held to their bounds.
	Clipped int64 `json:"clipped"`
	// Alpha is the exponent behind Degrees. Where it is nil every weight is
	// 1, and AlphaReason says why.
	Alpha       *float64       `json:"alpha"`
	AlphaReason string         `json:"alpha_reason,omitempty"`
	Degrees     []TuningDegree `json:"degrees"`
	Backtest    Backtest       `json:"backtest"`
	// Basis is nil without pairs or without dates.
	Basis *ForecastBasis `json:"forecast_basis,omitempty"`
}

// TuningPair says how much one group favours another.
type TuningPair struct {
	SourceGroup string `json:"source_group"`
	TargetGroup string `json:"target_group"`
	// Share is the part of the source group's links that go to the target group.
	Share float64 `json:"share"`
	// Multiplier is Share over what popularity alone would give, raised to the affinity.
	Multiplier float64 `json:"multiplier"`
}

// TuningOptions are the settings of [Tune], and the fits that it builds on.
type TuningOptions struct {
	// Low and High clip multipliers and weights; both 0 means 0.01 and 100.
	// Strength is how much of rich-get-richer the weights take out, from 0 to 1.
	Low, High, Strength float64
	// Affinity is how much of each group's pull to apply, from −1 to 1; nil means 0.5.
	Affinity *float64
	// HalfLife is the age at which a link counts half: in nanoseconds for dates, and
	// else in the times' own numbers. 0 means a quarter of the scored links.
	HalfLife float64
	// History and Changes give RecentTheta. They are nil for a graph without times.
	History *History
	Changes *ChangePoints
	// Attachment supplies α; without it every weight is 1.
	Attachment *Attachment

	// Weigh, if set, sums the links for [TuneContext] in place of the Summary, which knows
	// neither which are organic nor the labels within the group Pool.
	Weigh func(context.Context, []network.WeightStep) (*network.WeighedLinks, error)
	Pool  int
	// OnlyFactors gives Multipliers in place of Pairs, in a sixth of the memory, and leaves Backtest undefined.
	OnlyFactors bool
}

// Tune builds the tables from a graph's scored edges, which should hold only the
// first link of each pair.
func Tune(s *Summary, options TuningOptions) Tuning {
	options.Weigh = nil
	tuning, _ := TuneContext(context.Background(), s, options) // Only Weigh can fail.
	return tuning
}

// TuneContext is [Tune] with options.Weigh, which can fail or be cancelled.
func TuneContext(ctx context.Context, s *Summary, options TuningOptions) (Tuning, error) {
	if options.Low == 0 && options.High == 0 {
		options.Low, options.High = 0.01, 100
	}
	if options.Affinity == nil {
		options.Affinity = new(0.5)
	}
	t := &tuner{summary: s, TuningOptions: options, bounds: bounds{low: options.Low, high: options.High}}
	tuning := Tuning{Affinity: *options.Affinity, Pairs: []TuningPair{}, Backtest: Backtest{Status: Undefined, Reason: noTimes}}
	scored := s.Edges()
	steps := []network.WeightStep{{From: math.MinInt64, Weight: 1}}
	if tl := s.Timeline; tl != nil {
		t.ages, scored = newLinkAges(tl, options.HalfLife), tl.ScoredEdges()
		if steps = t.ages.decay(len(tl.Times)); len(steps) > 0 {
			tuning.From = tl.Clock.Moment(steps[0].From)
		}
	}
	t.dispersion = snapshotDispersion(s)
	table, err := t.fit(ctx, steps, popularity(s.Directed, s.Mixing))
	if err != nil {
		return Tuning{}, err
	}
	tuning.Edges, tuning.EffectiveEdges, tuning.Theta, tuning.RecentTheta = table.edges, table.effective, table.theta, table.theta.Value
	if h := options.History; h != nil {
		tuning.RecentTheta = h.newReplay().theta(h.sinceLastChange(options.Changes), h.end()).Value
	}
	if table.theta.Value != nil {
		tuning.Concentration, tuning.OwnConcentration = &table.concentration, &table.ownConcentration
		if tuning.PooledOwn = table.pooledOwn(&t.bounds); options.OnlyFactors {
			tuning.Multipliers = table.multipliers(&t.bounds)
		} else {
			tuning.Pairs = table.pairs(s.Groups, &t.bounds)
		}
		if tuning.Basis = t.forecastBasis(table); tuning.Basis != nil {
			if tuning.Basis.CrossShare, err = t.crossShareSinceChange(ctx); err != nil {
				return Tuning{}, err
			}
		}
	}
	tuning.Alpha, tuning.AlphaReason = t.alpha()
	tuning.Degrees = t.degreeTable(tuning.Alpha, scored)
	tuning.Clipped = t.bounds.clipped
	if table.theta.Value == nil {
		tuning.Backtest.Reason = table.theta.Reason
	} else if t.ages != nil && !options.OnlyFactors {
		tuning.Backtest, err = t.backtest(ctx)
	}
	return tuning, err
}

// tuner is what the parts of one [Tune] share.
type tuner struct {
	TuningOptions
	summary    *Summary
	dispersion dispersion
	bounds     bounds
	// ages is nil without times.
	ages *linkAges
}

// bounds clips factors, and counts those that it changed.
type bounds struct {
	low, high float64
	clipped   int64
}

func (b *bounds) clip(factor float64) float64 {
	if factor < b.low || factor > b.high {
		b.clipped++
	}
	return min(max(factor, b.low), b.high)
}

// confidence scales an exponent by n/(n + 50) for n effective links, so that thin
// evidence gives factors near 1.
func confidence(effective float64) float64 { return effective / (effective + 50) }

// sinceLastChange is the last accepted change, or earlier if that leaves under 1%
// of the scored edges.
func (h *History) sinceLastChange(changes *ChangePoints) boundary {
	if changes == nil || len(changes.Changes) == 0 {
		return h.start()
	}
	scored := h.end().edges
	return h.atMost(min(*changes.Changes[len(changes.Changes)-1].EdgesBefore, scored-(scored+99)/100))
}
