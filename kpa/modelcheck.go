package kpa

// ModelCheck sets what the fitted model predicts beside what was observed.
type ModelCheck struct {
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	// SameGroupShare is the share of edges inside a group.
	SameGroupShare Prediction `json:"same_group_share"`
	// Exponent is that of the power law of degrees.
	Exponent Prediction `json:"exponent"`
	// SharesSettleFast is whether q(2 − θ) > 1, so that degree shares approach
	// their limits at the √t rate.
	SharesSettleFast bool         `json:"shares_settle_fast"`
	Groups           []GroupCheck `json:"groups"`
}

// Prediction is a quantity as the model has it and as the graph does.
type Prediction struct {
	Predicted *float64 `json:"predicted"`
	Observed  *float64 `json:"observed"`
}

// GroupCheck is the [ModelCheck] of one group.
type GroupCheck struct {
	Name        string        `json:"name"`
	DegreeShare Prediction    `json:"degree_share"`
	Degrees     []DegreeCheck `json:"degrees"`
}

// DegreeCheck compares the number of nodes with a degree in [DegreeFrom, DegreeTo).
type DegreeCheck struct {
	DegreeFrom int64    `json:"degree_from"`
	DegreeTo   int64    `json:"degree_to"`
	Predicted  *float64 `json:"predicted"`
	Observed   int64    `json:"observed"`
}
