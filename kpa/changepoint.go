package kpa

// ChangePoints holds the best single split of the history, accepted or not,
// and the changes that were accepted.
type ChangePoints struct {
	Split
	// Changes are the accepted splits in time order, and Segments the
	// stretches around them: one more than there are changes.
	Changes  []Split   `json:"changes"`
	Segments []Segment `json:"segments"`
}

// Split is a boundary between two timestamps at which θ may have changed. Its
// numbers are nil if its status is Undefined.
type Split struct {
	// EdgesBefore counts the scored edges before it.
	EdgesBefore *int64 `json:"edges_before"`
	// Time is that of the first edge after it.
	Time            Moment   `json:"time"`
	ThetaBefore     *float64 `json:"theta_before"`
	ThetaAfter      *float64 `json:"theta_after"`
	LikelihoodRatio *float64 `json:"likelihood_ratio"`
	PValue          *float64 `json:"p_value"`
	Accepted        bool     `json:"accepted"`
	Status          Status   `json:"status"`
	Reason          string   `json:"reason,omitempty"`
}

// Segment is a stretch between accepted changes.
type Segment struct {
	Span
	// Shares are the groups' shares of the segment's edge ends.
	Shares []GroupShare `json:"shares"`
}

// GroupShare is one group's part of a whole.
type GroupShare struct {
	Name  string  `json:"name"`
	Share float64 `json:"share"`
}
