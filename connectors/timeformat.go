package connectors

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"
)

// formatted adds a text that is spelled as [TimeRules.Format] says.
func (r *TimeReader) formatted(text []byte) error {
	if text = bytes.TrimSpace(text); r.isNoTime(text) {
		r.Missing()
		return nil
	}
	// The parsers quote what they cannot read, however long.
	const longest = 200
	date, err := readFormatted(string(text[:min(len(text), longest)]), r.Rules.Format)
	if err == nil {
		return r.addDate(date, text)
	}
	return fmt.Errorf("%.60q does not fit edges.time_format %q, whose fields are strftime's, such as %%d/%%m/%%Y: %w", text, r.Rules.Format, err)
}

// noZone marks a time that came without one. No real zone has its offset.
var noZone = time.FixedZone("none", noZoneOffset)

const noZoneOffset = 1

// readFormatted takes a format with a % as strftime's, and any other as Go's.
func readFormatted(text, format string) (dateTime, error) {
	var parsed time.Time
	var err error
	if strings.Contains(format, "%") {
		if parsed, err = timefmt.ParseInLocation(text, format, noZone); err != nil {
			return dateTime{}, errors.Unwrap(err)
		}
		if rolledOver(parsed, text, format) {
			return dateTime{}, errors.New("the month has no such day")
		}
	} else if parsed, err = time.ParseInLocation(format, text, noZone); err != nil {
		return dateTime{}, err
	}
	date := dateTime{seconds: parsed.Unix(), nanoseconds: int64(parsed.Nanosecond()), zoned: true}
	switch name, offset := parsed.Zone(); {
	case parsed.Location() == noZone && !strings.Contains(format, "%s"):
		date.seconds, date.zoned = date.seconds+noZoneOffset, false
	case offset == 0 && name != "" && name != "UTC" && name != "GMT":
		// Both parsers take a name that they do not know for UTC.
		return dateTime{}, fmt.Errorf("%s may name several zones; write it in the format as it stands, and set timezone", name)
	}
	return date, nil
}

// rolledOver reports whether the text names a day such as 31 April, which the
// parser turns into 1 May. The date is then written back in other figures.
func rolledOver(parsed time.Time, text, format string) bool {
	return parsed.Day() <= 3 && nonZeroDigits(text) != nonZeroDigits(timefmt.Format(parsed, format))
}

// nonZeroDigits makes padding no difference.
func nonZeroDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < '1' || r > '9' }), "")
}
