package schemas

import "time"

// RunStatus is how far a run got.
type RunStatus string

// The statuses.
const (
	Running     RunStatus = "running"
	Complete    RunStatus = "complete"
	Rejected    RunStatus = "rejected" // by a data check
	Failed      RunStatus = "failed"
	Interrupted RunStatus = "interrupted"
)

// Run is the record of one run, apart from what it found.
type Run struct {
	ID    string  `json:"run_id"`
	Graph string  `json:"graph"`
	AsOf  *string `json:"as_of"`
	// SetID is shared by the runs that groupings make of one date: it is the id of
	// their run on the whole graph. Without groupings it is empty.
	SetID string `json:"set_id,omitempty"`
	// Grouping is the name under groupings; empty for a run on the whole graph.
	Grouping string    `json:"grouping,omitempty"`
	Status   RunStatus `json:"status"`
	// Reason says why a run was rejected, failed or was interrupted.
	Reason string `json:"reason,omitempty"`
	// Published is whether the current_ views show this run.
	Published bool      `json:"published"`
	StartedAt time.Time `json:"started_at"`
	// ReadAt is when the source was read.
	ReadAt     *time.Time `json:"read_at"`
	FinishedAt *time.Time `json:"finished_at"`
	// Version is that of the binary.
	Version string `json:"version"`
	// Selected is the value of --select; empty if every step could run.
	Selected string `json:"selected,omitempty"`
	// Config is YAML that repeats the run, with variables unexpanded and no secrets.
	Config string `json:"config"`
	// Settings are the settings in force, sorted by key.
	Settings []Setting    `json:"settings"`
	Timings  []StepTiming `json:"timings"`
}

// Setting is one config key's value in a run, with no secret in it.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	// Defining is set if a change in it changes what the figures mean.
	Defining bool `json:"defining"`
	// Former is how results of schema 2 spell the value, where that may differ. It is never stored.
	Former string `json:"-"`
}

// StepTiming is how long one step of a run took.
type StepTiming struct {
	Step    string  `json:"step"`
	Seconds float64 `json:"seconds"`
}
