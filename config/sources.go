package config

import "time"

// Source says where rows are and how they are written.
type Source struct {
	From  string `key:"from" path:"true" doc:"A file, folder or glob, - for standard input, a postgres:// or s3:// URL, or the https:// URL of an Iceberg catalog."`
	Table string `key:"table" defining:"true" doc:"A Postgres table or view, as name or schema.name, or a table in an Iceberg catalog."`
	Where string `key:"where" defining:"true" doc:"An SQL condition on the table's rows."`
	Query string `key:"query" defining:"true" doc:"An SQL query, in place of a table."`

	Format    Format `key:"format" enum:"csv,tsv,edges,mtx,graphml,gml,parquet,delta,iceberg" doc:"Overrides the format that is found."`
	Delimiter string `key:"delimiter" doc:"One character, tab, or space for runs of blanks."`
	Header    *bool  `key:"header" doc:"Whether the first row names the columns."`
	Comment   string `key:"comment" doc:"The characters that start a comment line, or none."`
	Version   *int64 `key:"version" doc:"The version of a Delta table, or the snapshot id of an Iceberg table. The default is the latest."`
}

// Format is a kind of file; empty means that it is found from the file.
type Format string

// The formats.
const (
	CSV      Format = "csv"
	TSV      Format = "tsv"
	EdgeList Format = "edges" // NetworkRepository, KONECT and SNAP
	Matrix   Format = "mtx"
	GraphML  Format = "graphml"
	GML      Format = "gml"
	Parquet  Format = "parquet"
	Delta    Format = "delta"
	Iceberg  Format = "iceberg"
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
	Ended       string      `key:"ended" defining:"true" doc:"The column of the time when the link ended; empty while it lasts."`

	Weight    string    `key:"weight" defining:"true" doc:"The column of how many events the row stands for: a whole number, 0 for no event. none ignores a column of weights."`
	Directed  *bool     `key:"directed" defining:"true" doc:"Whether an edge runs from its source to its target. The default is what the source declares, or else false."`
	SelfLoops SelfLoops `key:"self_loops" enum:"keep,drop" default:"keep" defining:"true" doc:"What to do with an edge from a node to itself."`
	Repeats   Repeats   `key:"repeats" enum:"auto,keep,collapse" default:"auto" defining:"true" doc:"What to do with rows that join the same pair."`
}

// IsDirected reports whether [Edges.Directed] is set, and true.
func (e *Edges) IsDirected() bool { return e.Directed != nil && *e.Directed }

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
	FirstID   *int64    `key:"first_id" defining:"true" doc:"The id of the first row in a list of labels without ids, such as 0 or 1."`
	Group     string    `key:"group" defining:"true" doc:"The column of the node's label."`
	Exclude   string    `key:"exclude" defining:"true" doc:"A column that is true for nodes to leave out; their edges do not count as unlabelled."`
	Conflicts Conflicts `key:"conflicts" enum:"error,first" default:"error" defining:"true" doc:"What to do with a node that has two labels."`
}

// Conflicts says what becomes of a node with two labels.
type Conflicts string

// The choices for conflicts.
const (
	RefuseConflicts Conflicts = "error"
	FirstLabelWins  Conflicts = "first"
)
