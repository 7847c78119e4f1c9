package cluster

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// form is a way in which a row may hold its time, and the column of edge_rows
// for it. A row has at most one. Which forms occur decides the scale, so ticks
// are made only after a survey of all rows.
type form string

const (
	wholeNumber form = "whole_number"
	realNumber  form = "real_number"
	// These two count microseconds since 1970, in UTC and on the local clocks.
	instant   form = "instant"
	wallClock form = "wall_clock"
	// otherText is a word for no time, or else a fault.
	otherText form = "other_text"
)

// times is what the survey found.
type times struct {
	// window is nil without times.
	window *reduce.Window
	forms  []form
	// first and last are about the earliest and latest ticks.
	first, last kpa.Tick
}

// timeForms lists the forms that the time column's type allows.
func (t *table) timeForms() []form {
	switch c := t.column(schemas.Time); {
	case c.isInteger():
		return []form{wholeNumber}
	case c.isFloat():
		return []form{realNumber}
	case c.kind == "timestamp":
		return []form{instant}
	case c.isDated():
		return []form{wallClock}
	}
	return []form{wholeNumber, realNumber, instant, wallClock, otherText}
}

func (t *table) hasTextTimes() bool { return slices.Contains(t.timeForms(), otherText) }

// timeColumns selects each form of the time.
func (t *table) timeColumns() []string {
	ref := t.ref(schemas.Time)
	switch only := t.timeForms()[0]; {
	case t.hasTextTimes():
	case only == wholeNumber:
		return []string{fmt.Sprintf("bigint(%s) AS %s", ref, only)}
	case only == realNumber:
		return []string{fmt.Sprintf("nanvl(double(%s), NULL) AS %s", ref, only)}
	default:
		return []string{fmt.Sprintf("unix_micros(timestamp(%s)) AS %s", ref, only)}
	}
	// Spark's casts alone would also take "today", and 2026-1 for a date.
	const day, clock = `\d{4}-\d\d-\d\d`, `[T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?`
	text := "trim(string(" + ref + "))"
	if t.column(schemas.Time).isDecimal() {
		text = `regexp_replace(string(` + ref + `), r'\.0+$', '')`
	}
	micros := "unix_micros(try_cast(" + text + " AS TIMESTAMP))"
	return []string{
		fmt.Sprintf(`if(%[1]s RLIKE r'^[-+]?\d+$', try_cast(%[1]s AS BIGINT), NULL) AS whole_number`, text),
		fmt.Sprintf(`if(whole_number IS NULL AND %[1]s RLIKE r'^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$', double(%[1]s), NULL) AS real_number`, text),
		fmt.Sprintf(`if(whole_number IS NULL AND %s RLIKE r'^%s%s ?(Z|UTC|[-+]\d\d(:?\d\d)?)$', %s, NULL) AS instant`, text, day, clock, micros),
		fmt.Sprintf(`if(whole_number IS NULL AND %s RLIKE r'^%s(%s)?$', %s, NULL) AS wall_clock`, text, day, clock, micros),
		fmt.Sprintf(`if(coalesce(instant, wall_clock) IS NULL, 0, int(rpad(regexp_extract(%s, r'\.\d{6}(\d+)'), 3, '0'))) AS nanoseconds`, text),
		fmt.Sprintf(`if(coalesce(whole_number, instant, wall_clock) IS NULL AND real_number IS NULL, %s, NULL) AS other_text`, text),
	}
}

// surveyQuery counts the rows, and gives each form's count, least and greatest
// value, and one with a fraction.
func (e *Engine) surveyQuery() string {
	selected := []string{"count(*)"}
	if e.timed() {
		for _, f := range e.edges.timeForms() {
			columns := "count(%[1]s), string(min(%[1]s)), string(max(%[1]s)), string(NULL)"
			if f == realNumber {
				columns = "count(%[1]s), string(min(%[1]s)), string(max(%[1]s)), string(max(if(%[1]s %% 1 <> 0, %[1]s, NULL)))"
			}
			selected = append(selected, fmt.Sprintf(columns, f))
		}
	}
	return "SELECT " + strings.Join(selected, ",\n  ") + "\nFROM edge_rows"
}

const surveyColumns = 4

// surveyTimes passes the extremes of each form through the reader that every
// source uses, which finds the scale and whatever is out of range.
func (e *Engine) surveyTimes(ctx context.Context) error {
	reader := connectors.TimeReader{Rules: e.edges.request.Times}
	var undated, others int64
	err := e.query(ctx, e.surveyQuery(), func(row spark.Row) error {
		if undated = row.Int(0); undated == 0 {
			return reduce.EmptySource(e.edges.Report)
		}
		if !e.timed() {
			return nil
		}
		for i, f := range e.edges.timeForms() {
			at := 1 + surveyColumns*i
			if f == otherText {
				others = row.Int(at)
			} else if row.Int(at) > 0 {
				undated, e.times.forms = undated-row.Int(at), append(e.times.forms, f)
				if err := f.read(&reader, row.Text(at+1), row.Text(at+2), row.Text(at+3)); err != nil {
					return rowFault{err}
				}
			}
		}
		return nil
	})
	if err == nil && others > 0 {
		err = e.checkOtherTexts(ctx)
	}
	switch {
	case err != nil || !e.timed():
		return err
	case undated > 0 && e.plan.Settings.Edges.MissingTime == config.RefuseUndated:
		return rowFault{fmt.Errorf("%s: %w", rowCount(undated), reduce.ErrUndated)}
	case len(e.times.forms) == 0:
		return rowFault{errors.New("no row has a time; check edges.time, or set it to none")}
	}
	e.times.first, e.times.last = slices.Min(reader.Column.Ticks), slices.Max(reader.Column.Ticks)
	e.times.window, err = e.plan.Window(reader.Column.Scale)
	return err
}

// read adds those of the values, as Spark prints them, that are not NULL.
func (f form) read(reader *connectors.TimeReader, values ...string) (err error) {
	for _, value := range slices.DeleteFunc(values, func(value string) bool { return value == "" }) {
		whole, _ := strconv.ParseInt(value, 10, 64) // Only a real number is no BIGINT.
		switch f {
		case instant:
			err = reader.Instant(whole, time.Microsecond)
		case wallClock:
			err = reader.WallClock(whole, time.Microsecond)
		default:
			err = reader.Text([]byte(value))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkOtherTexts accepts only the few words for no time.
func (e *Engine) checkOtherTexts(ctx context.Context) error {
	return e.query(ctx, "SELECT DISTINCT left(other_text, 60) FROM edge_rows WHERE other_text IS NOT NULL LIMIT 100", func(row spark.Row) error {
		if text := row.Text(0); !connectors.IsMissing(text) {
			return rowFault{fmt.Errorf("edges.time: the Spark engine reads numbers and ISO 8601 dates, such as 2026-01-31T09:30:00Z, and %q is neither", text)}
		}
		return nil
	})
}

// timedEdges gives each row its time as t: a tick, or on the scale of fractions
// the number itself. A missing time comes before all others.
func (e *Engine) timedEdges() view {
	if !e.timed() {
		return view{name: "timed_edges", query: "SELECT *, 0L AS t FROM edge_rows"}
	}
	var ticks []string
	for _, f := range e.times.forms {
		ticks = append(ticks, e.tick(f))
	}
	return view{name: "timed_edges", query: fmt.Sprintf("SELECT *, coalesce(%s, %s) AS t FROM edge_rows", strings.Join(ticks, ", "), e.times.literal(schemas.NoTime))}
}

// tick is SQL for the time of the rows in one form.
func (e *Engine) tick(f form) string {
	rules := e.edges.request.Times
	switch unit := bigint(max(rules.Unit, 1)); {
	case e.times.fractional():
		return fmt.Sprintf("double(%s)", f)
	case f == wholeNumber:
		return "whole_number * " + unit
	case f == realNumber:
		return fmt.Sprintf("bigint(real_number) * %[1]s + bigint(round(real_number %% 1 * %[1]s))", unit)
	}
	nanoseconds := fmt.Sprintf("%s * 1000", f)
	if e.edges.hasTextTimes() {
		nanoseconds += " + nanoseconds"
	}
	if f == wallClock {
		return nanoseconds + " - " + wallOffsets(rules, e.times.first, e.times.last).at(nanoseconds)
	}
	return nanoseconds
}

func (t *times) fractional() bool { return t.window != nil && t.window.Clock.Scale == kpa.Fractions }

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

func double(number float64) string { return strconv.FormatFloat(number, 'E', -1, 64) + "D" }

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
	if e.plan.Settings.Edges.MissingTime != config.DropUndated {
		return "false"
	}
	return "t = " + e.times.literal(schemas.NoTime)
}

// inAnyCut is SQL for whether a row's time lets it into the last cut.
func (e *Engine) inAnyCut() string {
	return fmt.Sprintf("NOT (%s) AND t < %s", e.dropsUndated(), e.times.literal(e.times.end(len(e.plan.Cuts)-1)))
}
