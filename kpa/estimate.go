package kpa

// Status says how far an [Estimate] can be trusted.
type Status string

// The statuses.
const (
	OK           Status = "ok"
	AtBound      Status = "at_bound"      // the maximum lies on a limit of the parameter
	OutsideModel Status = "outside_model" // the data contradict the estimator's assumptions
	Undefined    Status = "undefined"     // the data cannot give a value
)

// Estimate is a value with its doubts. A nil field has no meaningful number;
// none is ever NaN or infinite.
type Estimate struct {
	Value *float64 `json:"value"`
	// StdError assumes that all members of a group behave alike.
	StdError *float64 `json:"std_error"`
	// RobustStdError does not.
	RobustStdError *float64 `json:"robust_std_error"`
	// Low and High are the 95% interval.
	Low    *float64 `json:"low"`
	High   *float64 `json:"high"`
	Status Status   `json:"status"`
	// Reason explains any status but OK.
	Reason string `json:"reason,omitempty"`
}

func undefined(reason string) Estimate {
	return Estimate{Status: Undefined, Reason: reason}
}
