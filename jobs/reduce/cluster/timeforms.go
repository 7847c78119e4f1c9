package cluster

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/schemas"
)

// form is a way in which a cell may hold a time. Which forms occur decides the
// scale, so ticks are made only after a survey of all rows.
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

// timeColumn is the edges' times, named t, or their ends. The view edge_rows has
// a column for each of its forms, of which a row fills at most one.
type timeColumn struct {
	*table
	name string
	role schemas.Role
}

func (e *Engine) timeColumns() (columns []timeColumn) {
	if e.timed() {
		columns = append(columns, timeColumn{e.edges, "t", schemas.Time})
	}
	if e.columns.Ended != reduce.NotRead {
		columns = append(columns, timeColumn{e.edges, "ended", e.columns.Ended})
	}
	return columns
}

func (c timeColumn) in(f form) string { return c.name + "_" + string(f) }

// value is SQL for a form's column, without the times that stand for none: the zero
// date of Go and .NET, and an end past the last time that can be read, such as 9999-12-31.
func (c timeColumn) value(f form) string {
	rules, value := c.request.TimeRulesOf(c.role), c.in(f)
	unit := rules.Unit
	if f == instant || f == wallClock {
		unit = time.Microsecond
	}
	if unit != 0 {
		value = fmt.Sprintf("if(abs(%[1]s * %s - (%dL)) > 86400, %[1]s, NULL)", value, double(unit.Seconds()), time.Time{}.Unix())
	}
	if !rules.Endless {
		return value
	}
	never := sort.Search(math.MaxInt64, func(value int) bool {
		reader := connectors.TimeReader{Rules: rules}
		return f.read(&reader, strconv.Itoa(value)) != nil || reader.Column.Ticks[0] == schemas.NoTime
	})
	return fmt.Sprintf("if(%s < %dL, %s, NULL)", c.in(f), never, value)
}

// forms lists those that the column's type allows.
func (c timeColumn) forms() []form {
	switch stored := c.column(c.role); {
	case stored.isInteger():
		return []form{wholeNumber}
	case stored.isFloat():
		return []form{realNumber}
	case stored.kind == "timestamp":
		return []form{instant}
	case stored.isDated():
		return []form{wallClock}
	}
	return []form{wholeNumber, realNumber, instant, wallClock, otherText}
}

func (c timeColumn) isText() bool { return slices.Contains(c.forms(), otherText) }

// selected gives each form its column.
func (c timeColumn) selected() []string {
	ref := c.ref(c.role)
	switch only := c.forms()[0]; {
	case c.isText():
	case only == wholeNumber:
		return []string{fmt.Sprintf("bigint(%s) AS %s", ref, c.in(only))}
	case only == realNumber:
		return []string{fmt.Sprintf("nanvl(double(%s), NULL) AS %s", ref, c.in(only))}
	default:
		return []string{fmt.Sprintf("unix_micros(timestamp(%s)) AS %s", ref, c.in(only))}
	}
	// Spark's casts alone would also take "today", and 2026-1 for a date.
	const day, clock = `\d{4}-\d\d-\d\d`, `[T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?`
	text := "trim(string(" + ref + "))"
	if c.column(c.role).isDecimal() {
		text = `regexp_replace(string(` + ref + `), r'\.0+$', '')`
	}
	named := strings.NewReplacer("@", c.name+"_", "TEXT", text, "MICROS", "unix_micros(try_cast("+text+" AS TIMESTAMP))")
	return []string{named.Replace(`if(TEXT RLIKE r'^[-+]?\d+$', try_cast(TEXT AS BIGINT), NULL) AS @whole_number,
  if(@whole_number IS NULL, ` + decimal("TEXT") + `, NULL) AS @real_number,
  if(@whole_number IS NULL AND TEXT RLIKE r'^` + day + clock + ` ?(Z|UTC|[-+]\d\d(:?\d\d)?)$', MICROS, NULL) AS @instant,
  if(@whole_number IS NULL AND TEXT RLIKE r'^` + day + `(` + clock + `)?$', MICROS, NULL) AS @wall_clock,
  if(coalesce(@instant, @wall_clock) IS NULL, 0, int(rpad(regexp_extract(TEXT, r'\.\d{6}(\d+)'), 3, '0'))) AS @nanoseconds,
  if(coalesce(@whole_number, @instant, @wall_clock) IS NULL AND @real_number IS NULL, TEXT, NULL) AS @other_text`)}
}

// read adds a value as Spark prints it.
func (f form) read(reader *connectors.TimeReader, value string) error {
	whole, _ := strconv.ParseInt(value, 10, 64) // Both dated forms are BIGINT.
	switch f {
	case instant:
		return reader.Instant(whole, time.Microsecond)
	case wallClock:
		return reader.WallClock(whole, time.Microsecond)
	default:
		return reader.Text([]byte(value))
	}
}

// tick is SQL for the time of the rows in one form.
func (c timeColumn) tick(f form, found *times) string {
	rules, value := c.request.Times, c.value(f)
	switch unit := bigint(max(rules.Unit, 1)); {
	case found.fractional():
		return "double(" + value + ")"
	case f == wholeNumber:
		return value + " * " + unit
	case f == realNumber:
		return fmt.Sprintf("bigint(%[1]s) * %[2]s + bigint(round(%[1]s %% 1 * %[2]s))", value, unit)
	}
	nanoseconds := value + " * 1000"
	if c.isText() {
		nanoseconds += " + " + c.in("nanoseconds")
	}
	if f == wallClock {
		return nanoseconds + " - " + wallOffsets(rules, found.first, found.last).at(nanoseconds)
	}
	return nanoseconds
}
