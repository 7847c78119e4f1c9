// Package reduce says how rows become a Summary: the contract that both engines
// meet, and the rules for labels, windows and repeats that they share.
package reduce

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Engine turns the sources into one Summary for each cut of its [Plan]. Call
// either Describe, or Read and then Reduce for each cut in order; then Close,
// after which no Summary's Timeline may be used.
type Engine interface {
	// Describe opens the sources and says how they would be read.
	Describe(ctx context.Context) (Description, error)
	// Read reads the sources, once for all cuts.
	Read(ctx context.Context) error
	Reduce(ctx context.Context, cut int) (*Reduction, error)
	Close() error
}

// Plan says what an engine is to make.
type Plan struct {
	Settings *config.Config
	// Cuts are the ends of the --as-of days, ascending. A run without --as-of
	// has one cut, the zero time.
	Cuts []time.Time
	// History asks for the Summary's Timeline, and Growth for its Steps too,
	// if the edges have times.
	History, Growth bool
	// RequiredBy names a selected step that cannot run without times, if any.
	RequiredBy string
}

// UsesTimes reports whether the edges' times, if they have any, affect the result.
func (p *Plan) UsesTimes() bool {
	return p.History || !p.Cuts[0].IsZero() || p.Settings.Window != config.Window{} ||
		p.Settings.Edges.MissingTime == config.DropUndated
}

// CheckUntimed returns an error if the plan cannot do without a time column.
func (p *Plan) CheckUntimed() error {
	const hint = "needs the edges' times: name their column with --time or edges.time"
	switch edges := &p.Settings.Edges; {
	case p.RequiredBy != "":
		return SettingsErrorf("the step %s %s", p.RequiredBy, hint)
	case p.Settings.Window != config.Window{}:
		return SettingsErrorf("window %s", hint)
	case edges.Time != config.NoTime && (edges.TimeUnit != "" || edges.TimeFormat != ""):
		return SettingsErrorf("edges.time_unit or edges.time_format is set, and %s", hint)
	}
	return nil
}

// Description is what `kindred check` shows of the sources.
type Description struct {
	Sources  []schemas.SourceReport
	HasTimes bool
	// SQL holds the statements that a cluster would run.
	SQL []string
}

// Reduction is a graph as it stood at one cut.
type Reduction struct {
	Summary *kpa.Summary
	Input   schemas.Input
	// Grouping is how its labels became groups.
	Grouping *Grouping
}

// NewReduction completes a Summary and the account of the rows behind it. input
// needs only Dropped, Repeats, NewestEdge and Sources.
func NewReduction(summary *kpa.Summary, grouping *Grouping, input schemas.Input) *Reduction {
	for k := range summary.Groups {
		group := &summary.Groups[k]
		group.Isolated = max(0, grouping.Nodes[k]-group.Nodes())
	}
	input.Directed, input.Edges, input.Nodes = summary.Directed, summary.Edges(), summary.Nodes()
	input.Rows, input.ScoredEdges = input.Edges, input.Edges
	for _, dropped := range input.Dropped.Counts() {
		input.Rows += dropped.Rows
	}
	if summary.Timeline != nil {
		input.ScoredEdges = summary.Timeline.ScoredEdges()
	}
	return &Reduction{Summary: summary, Input: input, Grouping: grouping}
}

// CheckGroupColumn refuses a column that was chosen over others by its name, but
// holds the nodes' own names, as Gephi's "Label" does.
func (r *Reduction) CheckGroupColumn() error {
	const fewestGroups = 10
	var nodes int64
	for _, count := range r.Grouping.Nodes {
		nodes += count
	}
	if groups := int64(len(r.Grouping.Names)); groups < fewestGroups || 10*groups < 9*nodes {
		return nil
	}
	for _, source := range r.Input.Sources {
		for _, use := range source.Columns {
			if use.Setting == schemas.Group.String() && use.Inferred && len(source.Unused) > 0 {
				return SettingsErrorf("%s: nearly every node has its own value in %q, so those are names and not groups; set %s (the other columns are %s)",
					source.Name, use.Column, use.Setting, strings.Join(source.Unused, ", "))
			}
		}
	}
	return nil
}

// SettingsError is a setting that does not fit the input or the engine.
type SettingsError struct{ error }

// SettingsErrorf formats a [SettingsError].
func SettingsErrorf(format string, args ...any) error {
	return SettingsError{fmt.Errorf(format, args...)}
}

// EmptySource is the error for a source without rows, which is far more often a
// failed export than a graph.
func EmptySource(report schemas.SourceReport) error {
	return fmt.Errorf("%s: there are no %s in it", report.Name, report.Of)
}

// ErrUndated is the cause of an error about a row without a time.
var ErrUndated = errors.New("the time is missing; set edges.missing_time to drop or first")

// Conflict is the error for a node that has two labels.
func Conflict(place, node, label, other string) error {
	node = strconv.Quote(node)
	return fmt.Errorf("%s: %w has the label %q, and another row gives it %q; give each node one label or, for files, set nodes.conflicts: first",
		place, schemas.Quoting(node, errors.New("node "+node)), label, other)
}
