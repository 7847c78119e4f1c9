// Package config loads and validates Kindred's settings.
package config

import "time"

// Config is a validated set of settings, with variables expanded and paths
// made absolute.
type Config struct {
	Graph    string  `key:"graph" doc:"The name in the results; one for each way of grouping a graph."`
	Edges    Edges   `key:"edges"`
	Nodes    Nodes   `key:"nodes"`
	Groups   Groups  `key:"groups" defining:"true"`
	Window   Window  `key:"window" defining:"true"`
	Timezone Zone    `key:"timezone" default:"UTC" defining:"true" doc:"For times without a zone, for periods and for the end of the --as-of day."`
	History  History `key:"history"`
	Tuning   Tuning  `key:"tuning" defining:"true"`
	Checks   Checks  `key:"checks"`
	Results  Results `key:"results"`

	Engine      string   `key:"engine" default:"local" doc:"local, or sc://host:15002 for Spark Connect."`
	Timeout     Duration `key:"timeout" doc:"Stop a run that takes longer than this."`
	MemoryLimit Bytes    `key:"memory_limit" doc:"Stop a run that needs more memory than this. The default is the container's or the machine's."`
	Metrics     string   `key:"metrics" path:"true" doc:"A .prom file that --publish runs write Prometheus metrics to."`
}

// Source says where rows are and how they are written.
type Source struct {
	From  string `key:"from" path:"true" doc:"A file, folder, glob, - for standard input, or a postgres:// URL."`
	Table string `key:"table" defining:"true" doc:"A Postgres table or view, as name or schema.name."`
	Where string `key:"where" defining:"true" doc:"An SQL condition on the table's rows."`
	Query string `key:"query" defining:"true" doc:"An SQL query, in place of a table."`

	Format    Format `key:"format" enum:"csv,tsv,edges,mtx,parquet" doc:"Overrides the format that is found."`
	Delimiter string `key:"delimiter" doc:"One character, tab, or space for runs of blanks."`
	Header    *bool  `key:"header" doc:"Whether the first row names the columns."`
	Comment   string `key:"comment" doc:"The characters that start a comment line, or none."`
}

// Format is a kind of file; empty means that it is found from the file.
type Format string

// The formats.
const (
	CSV      Format = "csv"
	TSV      Format = "tsv"
	EdgeList Format = "edges" // NetworkRepository, KONECT and SNAP
	Matrix   Format = "mtx"
	Parquet  Format = "parquet"
)

// Edges describes the edge rows. A column is a name, or a position counted
// from 1, or from -1 at the end.
type Edges struct {
	Source
	SourceColumn string `key:"source" defining:"true" doc:"The column of the edge's source, by name or position."`
	TargetColumn string `key:"target" defining:"true" doc:"The column of the edge's target."`
	SourceGroup  string `key:"source_group" defining:"true" doc:"The column of the source's label, in place of nodes."`
	TargetGroup  string `key:"target_group" defining:"true" doc:"The column of the target's label, in place of nodes."`

	Time        string      `key:"time" defining:"true" doc:"The column of the edge's time, or none."`
	TimeUnit    TimeUnit    `key:"time_unit" enum:"s,ms,us,ns" defining:"true" doc:"Reads numeric times as this unit since 1970."`
	TimeFormat  string      `key:"time_format" defining:"true" doc:"How dates are spelled, such as %d/%m/%Y %H:%M."`
	MissingTime MissingTime `key:"missing_time" enum:"error,drop,first" default:"error" defining:"true" doc:"What to do with a row that has no time."`

	Directed  bool      `key:"directed" default:"false" defining:"true" doc:"Whether an edge runs from its source to its target."`
	SelfLoops SelfLoops `key:"self_loops" enum:"keep,drop" default:"keep" defining:"true" doc:"What to do with an edge from a node to itself."`
	Repeats   Repeats   `key:"repeats" enum:"auto,keep,collapse" default:"auto" defining:"true" doc:"What to do with rows that join the same pair."`
}

// NoTime as [Edges.Time] ignores a time column that would be found by its name.
const NoTime = "none"

// TimeUnit is the unit of numeric times; empty means that they are no dates.
type TimeUnit string

// Duration returns the length of the unit, or 0 if there is none.
func (u TimeUnit) Duration() time.Duration {
	length, _ := time.ParseDuration("1" + string(u))
	return length
}

// MissingTime says what becomes of a row without a time.
type MissingTime string

// The choices for a missing time.
const (
	RefuseUndated MissingTime = "error"
	DropUndated   MissingTime = "drop"
	UndatedFirst  MissingTime = "first"
)

// SelfLoops says what becomes of self-loops.
type SelfLoops string

// The choices for self-loops.
const (
	KeepLoops SelfLoops = "keep"
	DropLoops SelfLoops = "drop"
)

// Repeats says what becomes of rows that join the same pair.
type Repeats string

// The choices for repeats.
const (
	AutoRepeats     Repeats = "auto"
	KeepRepeats     Repeats = "keep"
	CollapseRepeats Repeats = "collapse"
)

// Nodes describes the rows that label nodes.
type Nodes struct {
	Source
	ID        string    `key:"id" defining:"true" doc:"The column of the node's id, by name or position."`
	Group     string    `key:"group" defining:"true" doc:"The column of the node's label."`
	Conflicts Conflicts `key:"conflicts" enum:"error,first" default:"error" defining:"true" doc:"What to do with a node that has two labels."`
}

// Conflicts says what becomes of a node with two labels.
type Conflicts string

// The choices for conflicts.
const (
	RefuseConflicts Conflicts = "error"
	FirstLabelWins  Conflicts = "first"
)

// Groups turns labels into groups.
type Groups struct {
	Missing  []string   `key:"missing" doc:"Labels that mean none; empty and NULL always do."`
	Merge    []Merge    `key:"merge" doc:"Labels to join under one name."`
	Keep     []string   `key:"keep" doc:"Only these groups, after merging."`
	MinNodes int64      `key:"min_nodes" default:"0" doc:"Pools groups with fewer labelled nodes into the group other."`
	Case     LetterCase `key:"case" enum:"fold,exact" doc:"Whether labels that differ only in letter case, width or inner blanks are one group."`
}

// Merge joins labels into one group.
type Merge struct {
	Name   string   `key:"name" doc:"The group's name."`
	Labels []string `key:"labels" doc:"The labels that it takes."`
}

// LetterCase says whether case tells labels apart; empty means ask.
type LetterCase string

// The choices for letter case.
const (
	FoldCase  LetterCase = "fold"
	ExactCase LetterCase = "exact"
)

// Window limits the history to [From, To), or to its Last stretch.
type Window struct {
	Last Stretch `key:"last" doc:"Scores only this much of the history's end, such as 90d."`
	From Point   `key:"from" doc:"The first time that is scored."`
	To   Point   `key:"to" doc:"The first time that is left out."`
}

// History tunes the estimates that use times.
type History struct {
	Resolution Stretch `key:"resolution" defining:"true" doc:"Rounds times down to this, such as 1h. The default is exact."`
	Period     Period  `key:"period" doc:"For θ over time: day, week, month or a number of edges."`
	MinEdges   int64   `key:"min_edges" defining:"true" doc:"The fewest scored edges on each side of a change point."`
}

// Tuning shapes the tables for the recommender.
type Tuning struct {
	Bounds   []float64 `key:"bounds" default:"[0.1, 10]" doc:"The least and greatest multiplier or weight."`
	Strength float64   `key:"strength" default:"0.5" doc:"How much of rich-get-richer the weights take out, from 0 to 1."`
}

// Checks are the limits of the data checks.
type Checks struct {
	MaxUnlabelled float64  `key:"max_unlabelled" default:"0.25" doc:"The share of edges that may be dropped for want of a label."`
	MaxAge        Duration `key:"max_age" default:"2d" doc:"How long before the as-of cut the newest edge may be."`
	MaxEdgeChange float64  `key:"max_edge_change" default:"0.2" doc:"The relative change in edges, either way."`
	MaxGroupShift float64  `key:"max_group_shift" default:"0.05" doc:"The change in any group's degree share, or in the unlabelled share."`
	MaxThetaShift float64  `key:"max_theta_shift" default:"0.1" doc:"The change in the tuning span's θ."`
}

// Results says where runs are stored.
type Results struct {
	To     string `key:"to" path:"true" default:"kindred.db" doc:"An SQLite file, or a postgres:// URL."`
	Schema string `key:"schema" default:"kindred" doc:"The Postgres schema."`
}
