package cluster

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// times is what the survey of the time columns found.
type times struct {
	// window is nil without times.
	window *reduce.Window
	scale  kpa.Scale
	// forms holds, for each column, the forms that occur in it.
	forms map[schemas.Role][]form
	// first and last are about the earliest and latest ticks.
	first, last kpa.Tick
	// placeholdersMissing is set if dates such as 1970-01-01 stand for no time.
	placeholdersMissing bool
}

// surveyTimes passes the extremes of each form through the reader that every
// source uses, which finds the scale and whatever is out of range.
func (e *Engine) surveyTimes(ctx context.Context) (err error) {
	reader := connectors.TimeReader{Rules: e.edges.request.Times}
	e.times.forms = map[schemas.Role][]form{}
	for _, column := range e.timeColumns() {
		if err := e.surveyColumn(ctx, column, &reader); err != nil {
			return err
		}
	}
	if e.dryRun && e.timed() {
		e.assumeTimes(&reader)
	}
	if ticks := reader.Column.Ticks; len(ticks) > 0 {
		e.times.scale, e.times.first, e.times.last = reader.Column.Scale, slices.Min(ticks), slices.Max(ticks)
	}
	if e.timed() && len(e.times.forms[schemas.Time]) > 0 {
		e.times.window, err = e.plan.Window(e.times.scale)
	}
	return err
}

// surveyColumn reads each form's least and greatest value, one with a fraction, and the words.
func (e *Engine) surveyColumn(ctx context.Context, c timeColumn, reader *connectors.TimeReader) error {
	forms := slices.DeleteFunc(c.forms(), func(f form) bool { return f == otherText })
	var selected []string
	for _, f := range forms {
		selected = append(selected, fmt.Sprintf("string(min(%[1]s)), string(max(%[1]s)), string(max(if(%[1]s %% 1 <> 0, %[1]s, NULL)))", c.value(f)))
	}
	err := e.query(ctx, "SELECT "+strings.Join(selected, ",\n  ")+"\nFROM $edge_rows", func(row spark.Row) error {
		for at := range 3 * len(forms) {
			if f := forms[at/3]; !row.IsNull(at) {
				if err := f.read(reader, row.Text(at)); err != nil {
					return rowFault{fmt.Errorf("%s: %w", c.setting(c.role), err)}
				}
				e.times.forms[c.role] = slices.Compact(append(e.times.forms[c.role], f))
			}
		}
		return nil
	})
	if err != nil || !c.isText() {
		return err
	}
	return e.query(ctx, fmt.Sprintf("SELECT DISTINCT left(%[1]s, 60) FROM $edge_rows WHERE %[1]s IS NOT NULL LIMIT 100", c.in(otherText)), func(row spark.Row) error {
		word := connectors.TimeReader{Rules: c.request.TimeRulesOf(c.role)}
		if text := row.Text(0); word.Text([]byte(text)) != nil || word.Column.Ticks[0] != schemas.NoTime {
			return rowFault{fmt.Errorf("%s: the Spark engine reads numbers and ISO 8601 dates, such as 2026-01-31T09:30:00Z, and %q is neither", c.setting(c.role), text)}
		}
		return nil
	})
}

// assumeTimes stands in for the survey in a dry run.
func (e *Engine) assumeTimes(reader *connectors.TimeReader) {
	for _, c := range e.timeColumns() {
		if e.times.forms[c.role] = c.forms()[:1]; c.isText() && reader.Rules.Unit == 0 && e.plan.Settings.History.Resolution.Duration != 0 {
			e.times.forms[c.role] = []form{instant, wallClock}
		}
	}
	_ = e.times.forms[schemas.Time][0].read(reader, "1") // It is in range in every form.
}

// timedEdges gives each row t and ended: ticks, or on the scale of fractions the
// numbers themselves. A missing time comes before all others, and a missing end after.
func (e *Engine) timedEdges() view {
	ticks := map[string]string{}
	for _, c := range e.timeColumns() {
		for _, f := range e.times.forms[c.role] {
			ticks[c.name] += c.tick(f, &e.times) + ", "
		}
	}
	noTime := e.times.literal(schemas.NoTime)
	t := "coalesce(" + ticks["t"] + noTime + ")"
	if e.times.placeholdersMissing {
		t = fmt.Sprintf("if(%s, %s, %s)", e.times.isPlaceholder(t), noTime, t)
	}
	return view{name: "$timed_edges", query: fmt.Sprintf("SELECT *, %s AS t, coalesce(%s%s) AS ended FROM $edge_rows", t, ticks["ended"], e.times.literal(reduce.Open))}
}

// isPlaceholder is SQL for whether a time is one of [reduce.TimeSpread.Placeholders].
func (t *times) isPlaceholder(value string) string {
	if t.scale != kpa.Instants {
		return fmt.Sprintf("%s BETWEEN %d AND 0", value, reduce.LeastPlaceholder)
	}
	tests := []string{fmt.Sprintf("%[1]s BETWEEN -%[2]s AND %[2]s AND %[1]s %% %[3]s = 0", value, bigint(reduce.MostZoneOffset), bigint(reduce.ZoneStep))}
	for _, start := range reduce.OldCalendarStarts {
		tests = append(tests, fmt.Sprintf("%s BETWEEN %s AND %s", value, bigint(start-reduce.CalendarSlack), bigint(start+reduce.CalendarSlack)))
	}
	return strings.Join(tests, " OR ")
}

func (t *times) fractional() bool { return t.scale == kpa.Fractions }

// literal writes a tick as a value of t.
func (t *times) literal(tick kpa.Tick) string {
	switch {
	case !t.fractional():
		return bigint(tick)
	case tick == schemas.NoTime:
		return "double('-inf')"
	case tick == reduce.Open:
		return "double('inf')"
	}
	return double(tick.Fraction())
}

// tickIn reads a value of t.
func (t *times) tickIn(row spark.Row, column int) kpa.Tick {
	switch {
	case row.IsNull(column) || t.fractional() && math.IsInf(row.Float(column), -1):
		return schemas.NoTime
	case t.fractional():
		return kpa.FractionTick(row.Float(column))
	}
	return kpa.Tick(row.Int(column))
}

// end returns the first tick that a cut leaves out.
func (t *times) end(cut int) kpa.Tick {
	if t.window == nil {
		return reduce.Open
	}
	return t.window.Ends[cut]
}

// dropsUndated is SQL for whether a row is dropped for want of a time.
func (e *Engine) dropsUndated() string {
	if e.plan.Settings.Edges.MissingTime != config.DropUndated || !e.timed() {
		return "false"
	}
	return "t = " + e.times.literal(schemas.NoTime)
}

// inAnyCut is SQL for whether a row's time and weight let it into the last cut.
func (e *Engine) inAnyCut() string {
	return fmt.Sprintf("weight > 0 AND NOT (%s) AND t < %s", e.dropsUndated(), e.times.literal(e.times.end(len(e.plan.Cuts)-1)))
}
