package connectors

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kindred/kindred/schemas"
)

func TestWordsForNoTime(t *testing.T) {
	for _, c := range []struct {
		text    string
		rules   TimeRules
		missing bool
	}{
		{"0000-00-00 00:00:00", TimeRules{}, true},
		{"0000-00-00", TimeRules{Format: "%Y-%m-%d"}, true},
		{`\\N`, TimeRules{}, true},
		{"Infinity", TimeRules{Endless: true}, true},
		{"9999-12-31", TimeRules{Endless: true}, true},
		{"253402300799.5", TimeRules{Endless: true, Unit: time.Second}, true},
		{"0001-01-01T00:00:00Z", TimeRules{}, true},
		{"1066-10-14", TimeRules{Endless: true}, false},
		{"9999-12-31", TimeRules{}, false},
		{"infinity", TimeRules{}, false},
	} {
		reader := TimeReader{Rules: c.rules}
		if err := reader.Text([]byte(c.text)); (err == nil) != c.missing || c.missing && reader.Column.Ticks[0] != schemas.NoTime {
			t.Errorf("%s under %+v: got %v, %v", c.text, c.rules, reader.Column.Ticks, err)
		}
	}
}

func TestFormatsRefuseJustTheDaysThatDoNotExist(t *testing.T) {
	for format, layout := range map[string]string{"%Y%m%d%H": "200601__15", "%d/%m/%y %H:%M": "__/1/06 15:04", "%b %d, %Y": "Jan __, 2006"} {
		for month := time.Date(2023, 1, 1, 10, 31, 0, 0, time.UTC); month.Year() < 2025; month = month.AddDate(0, 1, 0) {
			before, after, _ := strings.Cut(layout, "__")
			for day := range 32 {
				text := fmt.Sprintf("%s%02d%s", month.Format(before), day, month.Format(after))
				reader := TimeReader{Rules: TimeRules{Format: format}}
				if err := reader.Text([]byte(text)); (err == nil) != (month.AddDate(0, 0, day-1).Month() == month.Month()) {
					t.Errorf("%s: got %v", text, err)
				}
			}
		}
	}
}
