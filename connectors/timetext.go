package connectors

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// isNoTime also knows the zero date, which MySQL keeps in place of NULL.
func (r *TimeReader) isNoTime(text []byte) bool {
	return IsMissing(string(text)) || bytes.HasPrefix(text, []byte("0000-00-00")) || r.Rules.Endless && infinity.Match(text)
}

var infinity = regexp.MustCompile(`^\+?(?i:inf|infinity)$`)

// Cells adds a column of texts, as Text does. It returns the number of rows
// before the first that is no time.
func (r *TimeReader) Cells(column *schemas.Column) (good int, err error) {
	for cells := column.Cells; good < len(cells); good++ {
		if cell := cells[good]; cell > schemas.MaxNumber {
			err = r.Text(column.Text(cell))
		} else if err = r.Whole(int64(cell)); err == nil {
			good += r.followingNumbers(cells[good+1:])
		}
		if err != nil {
			return good, err
		}
	}
	return good, nil
}

// followingNumbers adds the run of numbers after one that Whole took, which
// settled the scale, and returns its length.
func (r *TimeReader) followingNumbers(cells []schemas.Cell) int {
	if r.Column.Scale == kpa.Fractions || r.Rules.Format != "" {
		return 0
	}
	unit, largest := schemas.Cell(1), schemas.MaxNumber
	if r.Rules.Unit != 0 {
		unit, largest = schemas.Cell(r.Rules.Unit), schemas.Cell(maxTick/uint64(r.Rules.Unit))
	}
	known := len(r.Column.Ticks)
	ticks := slices.Grow(r.Column.Ticks, len(cells))[:known+len(cells)]
	run, added := 0, ticks[known:]
	for ; run < len(cells) && cells[run] <= largest; run++ {
		added[run] = kpa.Tick(cells[run] * unit)
	}
	r.Column.Ticks = ticks[:known+run]
	return run
}

// Text adds a number or a date, as it is spelled in a file.
func (r *TimeReader) Text(text []byte) error {
	if r.Rules.Format != "" {
		return r.formatted(text)
	}
	if date, ok := readYearFirst(text); ok {
		return r.addDate(date, text)
	}
	if r.isNoTime(text) {
		r.Missing()
		return nil
	}
	if isNumber, err := r.number(text); isNumber {
		return err
	}
	if trimmed := bytes.TrimSpace(text); len(trimmed) < len(text) {
		return r.Text(trimmed)
	}
	if date, ok := r.spelled.read(text); ok {
		return r.addDate(date, text)
	}
	return explainTime(text)
}

func (r *TimeReader) addDate(date dateTime, text []byte) error {
	const limit = int64(maxTick / uint64(time.Second))
	if date.seconds >= limit || date.seconds < -limit {
		return r.outOfRange(float64(date.seconds), fmt.Errorf("the time %.60q is %s", text, outOfRange))
	}
	nanoseconds := date.seconds*int64(time.Second) + date.nanoseconds
	if date.zoned {
		return r.add(kpa.Tick(nanoseconds), kpa.Instants)
	}
	return r.WallClock(nanoseconds, time.Nanosecond)
}

// number adds a text that is a decimal number.
func (r *TimeReader) number(text []byte) (isNumber bool, err error) {
	comma, whole := -1, true
	for i, c := range text {
		if c-'0' <= 9 {
			continue
		}
		switch c {
		case '+', '-':
		case ',':
			comma, whole = i, false
		case '.', 'e', 'E':
			whole = false
		default:
			return false, nil
		}
	}
	if whole {
		if number, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			return true, r.Whole(number)
		}
	}
	if comma >= 0 {
		if len(text)-comma == 4 && groupedThousands.Match(text) {
			return true, fmt.Errorf("the comma in the time %q may mark thousands or decimals; save the times without separators, and with a decimal point", text)
		}
		var room [32]byte
		text = append(room[:0], text...)
		text[comma] = '.'
	}
	if number, err := strconv.ParseFloat(string(text), 64); err == nil {
		return true, r.Fraction(number)
	}
	return false, nil
}

var (
	groupedThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})+([.,]\d+)?$`)
	yearLast         = regexp.MustCompile(`^\d\d?([-/.])\d\d?[-/.](\d{4}|\d\d)\b(,? \d\d?:\d\d)?(:\d\d)?( ?[AaPp][Mm])?`)
	yearFirst        = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
)

// explainTime says why a text could not be read as a time.
func explainTime(text []byte) error {
	// A day above 12 would settle one row, but its neighbours must be read alike.
	if parts := yearLast.FindSubmatch(text); parts != nil {
		mark, rest := string(parts[1]), "%Y"
		if len(parts[2]) == 2 {
			rest = "%y"
		}
		if clock := parts[3]; len(clock) > 0 {
			rest += string(clock[:bytes.IndexByte(clock, ' ')]) + " %H:%M"
		}
		if len(parts[4]) > 0 {
			rest += ":%S"
		}
		if half := parts[5]; len(half) > 0 {
			rest = string(bytes.Replace([]byte(rest), []byte("%H"), []byte("%I"), 1)) + string(half[:len(half)-2]) + "%p"
		}
		return fmt.Errorf("dates like %.60q could be day-first or month-first; set edges.time_format to %q or %q",
			text, "%d"+mark+"%m"+mark+rest, "%m"+mark+"%d"+mark+rest)
	}
	switch {
	case groupedThousands.Match(text):
		return fmt.Errorf("the time %.60q has thousands separators; save the times without them", text)
	case yearFirst.Match(text):
		return fmt.Errorf("%.60q is no valid date, clock and zone (Z, UTC or an offset such as +01:00); for another spelling, set edges.time_format", text)
	}
	return fmt.Errorf("%.60q is not a number or a date; set edges.time_format to its spelling, or edges.time to another column or none", text)
}
