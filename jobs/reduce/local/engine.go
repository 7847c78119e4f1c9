// Package local reduces a graph in this process's memory.
//
// Workers turn ids into 32-bit node numbers as the sources yield them, and keep
// each edge as two of those and a time. The edges are then sorted by time,
// cleaned in place and counted, so that each cut is a prefix of them.
package local

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/kindred/kindred/connectors/location"
	"github.com/kindred/kindred/connectors/postgres"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// Engine is the local [reduce.Engine].
type Engine struct {
	// Progress starts showing a long task of about total rows, 0 if unknown.
	Progress func(task string, total int64) Progress

	plan   *reduce.Plan
	stdin  io.Reader
	memory edgeMemory
	// Each stage serves the cuts from the one that it was made for until the
	// grouping, or the decision on repeats, changes.
	read    *reading
	cleaned *cleanGraph
	counted *countedGraph
}

// Progress shows how far a task has come. Add is called concurrently.
type Progress interface {
	Add(rows int)
	Done()
}

type unseen struct{}

func (unseen) Add(int) {}
func (unseen) Done()   {}

// New makes an engine. stdin is what the source "-" reads.
func New(plan *reduce.Plan, stdin io.Reader) *Engine {
	return &Engine{plan: plan, stdin: stdin, Progress: func(string, int64) Progress { return unseen{} }}
}

// Describe implements [reduce.Engine].
func (e *Engine) Describe(ctx context.Context) (description reduce.Description, err error) {
	err = e.withSources(ctx, func(opened *sources, _ *reduce.LabelRules) error {
		description = reduce.Description{Sources: opened.reports(), HasTimes: opened.edges.Info().Layout.Has(schemas.Time)}
		return nil
	})
	return description, err
}

// Read implements [reduce.Engine].
func (e *Engine) Read(ctx context.Context) error {
	attempt := func() error {
		if err := e.Close(); err != nil {
			return err
		}
		return e.withSources(ctx, func(opened *sources, rules *reduce.LabelRules) (err error) {
			e.read, err = e.readSources(ctx, opened, rules)
			return err
		})
	}
	// A second attempt would get only what the first left in a pipe.
	if settings := e.plan.Settings; location.IsPipe(settings.Edges.From) || location.IsPipe(settings.Nodes.From) {
		return attempt()
	}
	return postgres.Retry(ctx, attempt)
}

func (e *Engine) withSources(ctx context.Context, use func(*sources, *reduce.LabelRules) error) (err error) {
	rules, err := reduce.NewLabelRules(&e.plan.Settings.Groups)
	if err != nil {
		return err
	}
	var opened sources
	defer func() {
		// After a failure, that it cannot be closed says nothing new.
		if closing := opened.close(); err == nil {
			err = closing
		}
	}()
	if err = opened.open(ctx, e.plan, e.stdin); err != nil {
		return err
	}
	if !opened.labelled() {
		if err = rules.CheckUnlabelled(); err != nil {
			return err
		}
	}
	return use(&opened, rules)
}

// Close implements [reduce.Engine].
func (e *Engine) Close() error {
	e.read, e.cleaned, e.counted = nil, nil, nil
	return e.memory.release()
}

// Reduce implements [reduce.Engine].
func (e *Engine) Reduce(ctx context.Context, cut, _ int) (*reduce.Reduction, error) {
	groupings := e.read.groupings
	if e.cleaned == nil || cut >= len(e.cleaned.repeats) {
		end := cut + 1
		for end < len(groupings) && groupings[end].SameAs(groupings[cut]) {
			end++
		}
		e.cleaned, e.counted = e.clean(cut, end), nil
	}
	if err := cmp.Or(ctx.Err(), e.cleaned.undecided[cut]); err != nil {
		return nil, err
	}
	repeats := e.cleaned.repeats[cut]
	if e.counted == nil || repeats != e.cleaned.repeats[cut-1] {
		e.counted = e.startCounting(cut)
	}

	rows, firstScored := e.counted.rows, 0
	input := schemas.Input{Dropped: rows.dropped[cut], Repeats: string(repeats), Sources: e.read.sources}
	if window, newest := e.read.window, e.counted.newest[cut]; window != nil {
		from := window.FirstScored(cut, newest)
		firstScored, _ = slices.BinarySearch(rows.times[:rows.ends[cut]], from)
		if newest != schemas.NoTime {
			input.NewestEdge = window.Clock.Moment(newest)
		}
	}
	return reduce.NewReduction(e.counted.counter.Summary(rows.ends[cut], firstScored), groupings[cut], input), nil
}
