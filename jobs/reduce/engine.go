// Package reduce says how rows become a Summary: the contract that both engines
// meet, and the rules for labels, windows and repeats that they share.
package reduce

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Engine turns the sources into a [Reduction] for each cut and grouping of its
// [Plan]. Call either Describe, or Read and then Reduce; then Close.
type Engine interface {
	// Describe opens the sources and says how they would be read.
	Describe(ctx context.Context) (Description, error)
	// Read reads the sources, once for all cuts and groupings.
	Read(ctx context.Context) error
	// Reduce takes an index into the plan's cuts, and one into [Plan.Groupings] or
	// [WholeGraph]. Make one call at a time, once for each such pair, and finish a
	// cut before the next. What it returns stays valid after Close, but the functions
	// in it may be called only until the next Reduce.
	Reduce(ctx context.Context, cut, grouping int) (*Reduction, error)
	Close() error
}

// Plan says what an engine is to make.
type Plan struct {
	Settings *config.Config
	// Cuts are the ends of the --as-of days, ascending. A run without --as-of
	// has one cut, the zero time.
	Cuts []time.Time
	// History asks for the Summary's Timeline, and Growth for its Steps and First's too,
	// if the edges have times.
	History, Growth bool
	// Live asks for each Reduction's Live, and FirstLinks for its First.
	Live, FirstLinks bool
	// Slices asks for each grouping's Slices.
	Slices bool
	// NodeKeys asks the local engine for a key to each node's id.
	NodeKeys bool
	// RequiredBy names a selected step that cannot run without times, if any.
	RequiredBy string
	// TextLabels is set by the engine, before it makes the rules for labels, if the
	// source of those is [connectors.Info.Untyped].
	TextLabels bool
}

// WholeGraph in place of a grouping's index means the graph without labels. It
// keeps the edges of nodes that have no label or no row, but not of excluded ones.
const WholeGraph = -1

// Groupings lists the ways to group the nodes. Without the setting groupings there
// is one, which has no name.
func (p *Plan) Groupings() []config.Grouping {
	if len(p.Settings.Groupings) > 0 {
		return p.Settings.Groupings
	}
	return []config.Grouping{{Groups: p.Settings.Groups}}
}

// HasWholeGraph reports whether [WholeGraph] is reduced beside the groupings.
func (p *Plan) HasWholeGraph() bool { return len(p.Settings.Groupings) > 0 }

// UsesTimes reports whether the edges' times, if they have any, affect the result.
func (p *Plan) UsesTimes() bool {
	return p.History || !p.Cuts[0].IsZero() || p.Settings.Window != config.Window{} ||
		p.Settings.Edges.MissingTime == config.DropUndated || p.Settings.Edges.Ended != ""
}

// CheckUntimed returns an error if the plan cannot do without a time column.
func (p *Plan) CheckUntimed() error {
	const hint = "needs the edges' times: name their column with --time or edges.time"
	switch edges := &p.Settings.Edges; {
	case p.RequiredBy != "":
		return SettingsErrorf("the step %s %s", p.RequiredBy, hint)
	case p.Settings.Window != config.Window{}:
		return SettingsErrorf("window %s", hint)
	case p.Settings.Tuning.HalfLife.IsSet():
		return SettingsErrorf("tuning.half_life %s", hint)
	case edges.Time != config.NoTime && (edges.TimeUnit != "" || edges.TimeFormat != ""):
		return SettingsErrorf("edges.time_unit or edges.time_format is set, and %s", hint)
	}
	return nil
}

// Description is what `kindred check` shows of the sources.
type Description struct {
	Sources  []schemas.SourceReport
	HasTimes bool
	// DeclaresEnds says that the edges can end without edges.ended.
	DeclaresEnds bool
	// SQL holds the statements that a cluster would run.
	SQL []string
}

// Reduction is a graph as it stood at one cut, under one grouping.
type Reduction struct {
	// Summary describes every link that was made.
	Summary *kpa.Summary
	// Live describes the links that have not ended, without a Timeline, and First
	// each pair's earliest row. Each is Summary itself if it would be no different,
	// or if the plan does not ask for it.
	Live, First *kpa.Summary
	Input       schemas.Input
	// Grouping is how its labels became groups.
	Grouping *Grouping
	Examples Examples
	// Slices has an entry for each slice of the settings, over Summary's edges.
	Slices []*network.Slice
	// WeighLinks sums First's edges for the tuning tables. It is nil unless labels
	// are pooled or tuning.organic is set, and may be called until the next Reduce.
	WeighLinks func(ctx context.Context, steps []network.WeightStep) (*network.WeighedLinks, error)
}

// NewReduction completes a Summary and the account of the rows behind it. input
// needs only Dropped, Repeats, NewestEdge and Sources. Live and First start as summary.
func NewReduction(summary *kpa.Summary, grouping *Grouping, input schemas.Input) *Reduction {
	grouping.CountIsolated(summary)
	input.Directed, input.Edges, input.Nodes = summary.Directed, summary.Edges(), summary.Nodes()
	input.Rows, input.ScoredEdges = input.Edges, input.Edges
	for _, dropped := range input.Dropped.Counts() {
		input.Rows += dropped.Rows
	}
	if summary.Timeline != nil {
		input.ScoredEdges = summary.Timeline.ScoredEdges()
	}
	return &Reduction{Summary: summary, Live: summary, First: summary, Input: input, Grouping: grouping}
}

// CountIsolated tells a Summary how many members of each group have no edge in it.
func (g *Grouping) CountIsolated(summary *kpa.Summary) {
	for k := range summary.Groups {
		group := &summary.Groups[k]
		group.Isolated = max(0, g.Nodes[k]-group.Nodes())
	}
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
	return conflict(place, node, fmt.Sprintf("has the label %q, and another row gives it %q; give each node one label", label, other))
}

// ExclusionConflict is the error for a node whose rows differ in nodes.exclude.
func ExclusionConflict(place, node string) error {
	return conflict(place, node, "is left out by nodes.exclude in one row, and kept in another; make them agree")
}

func conflict(place, node, fault string) error {
	node = strconv.Quote(node)
	return fmt.Errorf("%s: %w %s or, for files, set nodes.conflicts: first", place, schemas.Quoting(node, errors.New("node "+node)), fault)
}
