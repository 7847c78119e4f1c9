package schemas

import (
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
)

// Result is what one run found, as --json prints it. A step that did not run is
// absent.
type Result struct {
	RunID string `json:"run_id"`
	Graph string `json:"graph"`
	// AsOf is a day, as 2006-01-02; nil for a run without --as-of.
	AsOf     *string  `json:"as_of"`
	Warnings []string `json:"warnings"`
	Input    Input    `json:"input"`
	// Groups are sorted by name.
	Groups []kpa.GroupTotals `json:"groups"`
	// Mixing counts an undirected edge once, under the earlier group's name.
	Mixing      []kpa.MixingCell  `json:"mixing"`
	Snapshot    *kpa.Snapshot     `json:"snapshot,omitempty"`
	Historical  *kpa.Historical   `json:"historical,omitempty"`
	ChangePoint *kpa.ChangePoints `json:"change_point,omitempty"`
	Endings     *kpa.Endings      `json:"endings,omitempty"`
	Attachment  *kpa.Attachment   `json:"attachment,omitempty"`
	Slices      []kpa.SliceValue  `json:"slices,omitempty"`
	Contrasts   []kpa.Contrast    `json:"contrasts,omitempty"`
	Exposure    []kpa.Exposure    `json:"exposure,omitempty"`
	// DistinctPairs comes with Exposure where pairs repeat.
	DistinctPairs *kpa.DistinctPairs `json:"distinct_pairs,omitempty"`
	Links         *links.Model       `json:"links,omitempty"`
	Tuning        *Tuning            `json:"tuning,omitempty"`
	Checks        []Check            `json:"checks"`
}

// Input accounts for every row read: Rows is Edges plus all that were dropped.
type Input struct {
	Rows        int64 `json:"rows"`
	Edges       int64 `json:"edges"`
	ScoredEdges int64 `json:"scored_edges"`
	// LiveEdges counts those that the snapshot used, if it ran and some had ended.
	LiveEdges *int64  `json:"live_edges,omitempty"`
	Nodes     int64   `json:"nodes"`
	Dropped   Dropped `json:"dropped"`
	Directed  bool    `json:"directed"`
	// Repeats is what was done with repeated pairs: "keep" or "collapse".
	Repeats string `json:"repeats"`
	// NewestEdge is the time of the last edge kept.
	NewestEdge kpa.Moment     `json:"newest_edge"`
	Sources    []SourceReport `json:"sources"`
}

// Dropped counts the rows that became no edge, by the first reason that applied.
type Dropped struct {
	MissingTime int64 `json:"missing_time,omitempty"`
	AfterWindow int64 `json:"after_window,omitempty"`
	ZeroWeight  int64 `json:"zero_weight,omitempty"`
	Deletion    int64 `json:"deletion,omitempty"`
	Excluded    int64 `json:"excluded,omitempty"`
	NoNodeRow   int64 `json:"no_node_row,omitempty"`
	NoLabel     int64 `json:"no_label,omitempty"`
	NotKept     int64 `json:"group_not_kept,omitempty"`
	SelfLoop    int64 `json:"self_loop,omitempty"`
	Repeat      int64 `json:"repeat,omitempty"`
}

// DropCount is one reason for dropping rows.
type DropCount struct {
	// Reason is the JSON key, and Meaning the same for people.
	Reason, Meaning string
	Rows            int64
}

// Counts lists the reasons that dropped a row, in cleaning order.
func (d Dropped) Counts() (counts []DropCount) {
	for _, count := range []DropCount{
		{"missing_time", "no time", d.MissingTime},
		{"after_window", "after the window's end", d.AfterWindow},
		{"zero_weight", "a weight of 0", d.ZeroWeight},
		{"deletion", "ends a link, and makes none", d.Deletion},
		{"excluded", "an end is under nodes.exclude", d.Excluded},
		{"no_node_row", "an end has no node row", d.NoNodeRow},
		{"no_label", "an end has no label", d.NoLabel},
		{"group_not_kept", "an end is outside groups.keep", d.NotKept},
		{"self_loop", "self-loop", d.SelfLoop},
		{"repeat", "repeat of a pair", d.Repeat},
	} {
		if count.Rows > 0 {
			counts = append(counts, count)
		}
	}
	return counts
}

// UnlabelledShare is the share of the window's rows dropped for want of a label.
func (in *Input) UnlabelledShare() float64 {
	inWindow := in.Rows - in.Dropped.MissingTime - in.Dropped.AfterWindow - in.Dropped.ZeroWeight - in.Dropped.Deletion - in.Dropped.Excluded
	return float64(in.Dropped.NoNodeRow+in.Dropped.NoLabel) / float64(max(inWindow, 1))
}

// SourceReport says how a source was read: what was inferred and what went unused.
type SourceReport struct {
	// Of is "edges" or "nodes".
	Of string `json:"of"`
	// Name is the file, folder or table, with no secret in it.
	Name string `json:"name"`
	// Format reads like "gzip, comma-separated, with a header".
	Format string `json:"format"`
	// Version is that of a Delta table, or the snapshot id of an Iceberg table.
	// It is text in JSON, whose readers round numbers of 19 digits.
	Version *int64      `json:"version,omitempty,string"`
	Columns []ColumnUse `json:"columns"`
	Unused  []string    `json:"unused"`
	// PossibleTies are the unused columns that could say, unnoticed, that a row is no edge.
	PossibleTies []string `json:"-"`
	// Notes are whole sentences, such as that weights went unused.
	Notes []string `json:"notes"`
}

// ColumnUse says which column filled a role.
type ColumnUse struct {
	// Setting is the config key, such as "edges.source".
	Setting string `json:"setting"`
	// Column is a name, or "column 3" where there is no header.
	Column   string `json:"column"`
	Inferred bool   `json:"inferred"`
}

// Tuning adds to the model's tables the map from labels to groups.
type Tuning struct {
	kpa.Tuning
	// Groups has every label seen that is in a group, sorted by label.
	Groups []LabelGroup `json:"groups"`
}

// LabelGroup maps a label, as the source spells it, to its group.
type LabelGroup struct {
	Label string `json:"label"`
	Group string `json:"group_name"`
	// OwnMultiplier applies where viewer and candidate both have the label. It is
	// nil in a run that was stored under schema 2.
	OwnMultiplier *float64 `json:"own_multiplier,omitempty"`
}

// Check is the outcome of one data check.
type Check struct {
	// Name is the key under "checks", or "as_of" or "settings".
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	// Value is what was measured and Limit what is allowed, where they are numbers.
	Value  *float64 `json:"value"`
	Limit  *float64 `json:"limit"`
	Detail string   `json:"detail"`
}

// Outcome is how a [Check] ended.
type Outcome string

// The outcomes. A check that would stop a publication only warns without one.
const (
	Passed      Outcome = "passed"
	Skipped     Outcome = "skipped"
	Warned      Outcome = "warned"
	CheckFailed Outcome = "failed"
)
