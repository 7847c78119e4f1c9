package cluster

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/internal/network"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// maxTimelineRows keeps the largest answer, at 40 bytes a row, well under the
// 1 GiB that a Spark driver collects by default.
const maxTimelineRows = 10_000_000

func (e *Engine) dated() string { return "nullif(t, " + e.times.literal(schemas.NoTime) + ")" }

// bucket is SQL that is equal for times that [reduce.Window.Round] rounds alike.
func (e *Engine) bucket() string {
	resolution, clock, t := e.plan.Settings.History.Resolution, e.times.window.Clock, e.dated()
	length := kpa.Tick(resolution.Duration)
	switch number := resolution.Number; {
	case clock.Scale == kpa.Fractions || number != math.Trunc(number):
		return fmt.Sprintf("floor(%s / %s + 1E-9D)", t, double(number))
	case clock.Scale == kpa.WholeNumbers:
		length = kpa.Tick(min(number, 1<<62))
	case resolution.Duration%config.Day == 0:
		t += " + " + instantOffsets(clock.Zone, e.times.first, e.times.last).at("t")
	}
	return fmt.Sprintf("%[1]s - pmod(%[1]s, %[2]s)", t, bigint(length))
}

// history is a timeline, and where its rows lie among the times before rounding.
// The zero value is that of a graph without times.
type history struct {
	*network.Timeline
	// earliest holds each row's first time, ascending.
	earliest []kpa.Tick
	codes    []uint8
}

// from returns the least time of the edges from a row on.
func (h history) from(row int) kpa.Tick {
	if row == len(h.earliest) {
		return reduce.Open
	}
	return h.earliest[row]
}

// firstScored returns the least time of the scored edges.
func (h history) firstScored() kpa.Tick {
	if h.Timeline == nil {
		return schemas.NoTime
	}
	return h.from(h.FirstScored)
}

type timelineRow struct {
	earliest       kpa.Tick
	edges          int64
	source, target uint16
	code           uint8
}

// fetchTimeline keeps apart the rows that differ in code, which is SQL for one of so many codes.
func (e *Engine) fetchTimeline(ctx context.Context, set *edgeSet, code string, codes int64) (history, error) {
	query := fmt.Sprintf("SELECT %[1]s, sum(weight), min(t), max(t), code\nFROM (SELECT *, %[2]s AS bucket, bigint(%[3]s) AS code FROM %[4]s)\nGROUP BY %[1]s, bucket, code",
		e.cell(), e.bucket(), code, set.view)
	if err := e.checkTimelineSize(ctx, query, set, codes); err != nil {
		return history{}, err
	}
	window := e.times.window
	var rows []timelineRow
	err := e.query(ctx, query, func(row spark.Row) error {
		earliest, latest := e.times.tickIn(row, 3), e.times.tickIn(row, 4)
		if earliest != latest && window.Round(earliest) != window.Round(latest) {
			return reduce.SettingsErrorf("history.resolution is too fine for Spark to tell the times %s and %s apart; set a coarser one",
				window.Clock.Moment(earliest), window.Clock.Moment(latest))
		}
		rows = append(rows, timelineRow{earliest, row.Int(2), uint16(row.Int(0)), uint16(row.Int(1)), uint8(row.Int(5))})
		return nil
	})
	if err != nil {
		return history{}, err
	}
	slices.SortFunc(rows, func(a, b timelineRow) int {
		return cmp.Or(cmp.Compare(a.earliest, b.earliest), cmp.Compare(a.source, b.source), cmp.Compare(a.target, b.target), cmp.Compare(a.code, b.code))
	})

	// Undated edges go just before the rest.
	var beforeAll kpa.Tick
	if set.oldest != schemas.NoTime {
		beforeAll = window.Round(set.oldest) - 1
	}
	n := len(rows)
	past := history{earliest: make([]kpa.Tick, n), codes: make([]uint8, n), Timeline: &network.Timeline{
		Clock: window.Clock, Times: make([]kpa.Tick, n), Source: make([]uint16, n), Target: make([]uint16, n), Edges: make([]int64, n),
	}}
	for i, row := range rows {
		past.earliest[i], past.Times[i], past.Source[i], past.Target[i], past.Edges[i] = row.earliest, beforeAll, row.source, row.target, row.edges
		if past.codes[i] = row.code; row.earliest != schemas.NoTime {
			past.Times[i] = window.Round(row.earliest)
		}
	}
	past.FirstScored = past.Search(set.scoredFrom)
	return past, nil
}

// checkTimelineSize counts the timeline's rows on the cluster, unless they are
// sure to fit.
func (e *Engine) checkTimelineSize(ctx context.Context, query string, set *edgeSet, codes int64) error {
	resolution := e.plan.Settings.History.Resolution
	finest := e.finestFitting(set, codes)
	if set.edges <= e.mostTimelineRows || resolution.Number+float64(resolution.Duration) >= finest {
		return nil
	}
	return e.query(ctx, "SELECT count(*) FROM ("+query+")", func(row spark.Row) error {
		if row.Int(0) <= e.mostTimelineRows {
			return nil
		}
		return reduce.SettingsErrorf("the timeline would have %d rows, one for each time, pair of groups and slice's value, and the Spark engine takes %d; set history.resolution to %s, which fits",
			row.Int(0), e.mostTimelineRows, roundResolution(finest, e.times.window.Clock.Scale))
	})
}

// finestFitting returns a resolution, as a number or in nanoseconds, from which
// on the timeline fits even if every cell has an edge at every time:
//
//	rows ≤ cells × codes × (length/resolution + 4)
//
// The 4 covers both ends, undated edges and a change of the clocks.
func (e *Engine) finestFitting(set *edgeSet, codes int64) float64 {
	if set.oldest == schemas.NoTime {
		return 0
	}
	length := float64(set.newest) - float64(set.oldest)
	if e.times.fractional() {
		length = set.newest.Fraction() - set.oldest.Fraction()
	}
	return length / float64(max(1, e.mostTimelineRows/(set.cells*codes)-4))
}

// roundResolution spells the first round resolution that is at least finest.
func roundResolution(finest float64, scale kpa.Scale) string {
	if scale != kpa.Instants {
		return fmt.Sprint(math.Pow10(int(math.Ceil(math.Log10(finest)))))
	}
	for _, spelled := range []string{"1s", "10s", "1m", "10m", "1h", "6h"} {
		if length, _ := time.ParseDuration(spelled); float64(length) >= finest {
			return spelled
		}
	}
	return fmt.Sprintf("%.0fd", math.Ceil(finest/float64(config.Day)))
}
