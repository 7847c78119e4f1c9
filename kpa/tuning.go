package kpa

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
