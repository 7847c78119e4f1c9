package kpa

// Historical holds the estimates that use the order of the scored edges.
type Historical struct {
	Theta Estimate `json:"theta"`
	Q     Estimate `json:"q"`
	// HomophilyPValue tests θ = 1.
	HomophilyPValue *float64          `json:"homophily_p_value"`
	Groups          []HistoricalGroup `json:"groups"`
	// Periods holds θ for each period that has an edge.
	Periods []Span `json:"periods"`
}

// HistoricalGroup holds one group's share of the nodes that arrived.
type HistoricalGroup struct {
	Name string   `json:"name"`
	P    Estimate `json:"p"`
}

// Span is θ over one stretch of the scored edges.
type Span struct {
	// From and To are the times of its first and last edge; a calendar
	// period's From is the period's start.
	From Moment `json:"from"`
	To   Moment `json:"to"`
	// EdgesBefore counts the scored edges before it.
	EdgesBefore int64    `json:"edges_before"`
	Edges       int64    `json:"edges"`
	Theta       Estimate `json:"theta"`
}
