package connectors

import (
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

func loadZone(t testing.TB, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

// readTimes spells out, in UTC, what a column of texts gives.
func readTimes(rules TimeRules, texts ...string) string {
	var column schemas.Column
	for _, text := range texts {
		column.AppendText([]byte(text))
	}
	reader := TimeReader{Rules: rules}
	if _, err := reader.Cells(&column); err != nil {
		return "error: " + err.Error()
	}
	var moments []string
	for _, tick := range reader.Column.Ticks {
		if tick == schemas.NoTime {
			moments = append(moments, "missing")
		} else {
			moments = append(moments, string(kpa.Clock{Scale: reader.Column.Scale}.Moment(tick)))
		}
	}
	return strings.Join(moments, " ")
}

func checkTimes(t *testing.T, rules TimeRules, want string, texts ...string) {
	t.Helper()
	got := readTimes(rules, texts...)
	phrase, wantsError := strings.CutPrefix(want, "error: ")
	if got != want && (!wantsError || !strings.HasPrefix(got, "error: ") || !strings.Contains(got, phrase)) {
		t.Errorf("%q gives %s, want %s", texts, got, want)
	}
}

func TestTimeSpellings(t *testing.T) {
	rules := TimeRules{Zone: loadZone(t, "Europe/Oslo")}
	for want, texts := range map[string][]string{
		"2024-03-05T13:04:05Z": {
			"2024-03-05T13:04:05Z", "2024-03-05t13:04:05z", "2024-03-05 13:04:05 UTC", "2024-03-05 13:04:05+00",
			"2024-03-05T14:04:05+0100", "2024-03-05 18:34:05+05:30", "2024-03-05 08:04:05 -0500 EST", "2024-03-05 13:47:05+00:43:00",
			"2024-03-05T14:04:05+01:00[Europe/Oslo]", "2024-03-05 14:04:05", " 2024-03-05T14:04:05.000 ", "2024/03/05 14:04:05",
			"2024-3-5 2:04:05 PM", "20240305T130405Z", "5 Mar 2024 14:04:05", "05-MAR-2024 14:04:05", "March 5, 2024, 2:04:05 pm",
			"Tue, 05 Mar 2024 13:04:05 GMT", "Tue Mar  5 14:04:05 2024", "Tue Mar 05 13:04:05 +0000 2024",
			"Tue Mar 05 2024 14:04:05 GMT+0100 (Central European Standard Time)",
		},
		"2024-06-30T22:00:00Z":           {"2024-07-01", "2024.07.01", "2024/7/1", "1 July 2024", "Jul 1, 2024", "2024年7月1日", "2024년 7월 1일", "2024-07-01 12:00 AM", "2024-06-30 24:00"},
		"1969-12-31T23:59:59.123456789Z": {"1969-12-31T23:59:59.123456789999Z", "1969-12-31T23:59:59,123456789Z"},
		"2000-02-29T00:00:00Z":           {"2000-02-29T00:00Z"},
		"7":                              {"7", "007", "+7", "7.0", "7,0", "0.7e1"},
		"-1.5":                           {"-1.5", "-1,5", "-15E-1"},
		"0.125":                          {"0,125", ".125"},
		"1600000000123456789":            {"1600000000123456789"},
		"missing":                        {"", " ", `\N`, "NULL", "NA", "NaN", "NaT"},

		`error: "%d/%m/%Y" or "%m/%d/%Y"`:   {"01/02/2024", "31/01/2024", "1/31/2024"},
		`error: "%m.%d.%y %I:%M:%S %p"`:     {"01.02.24 1:02:03 PM"},
		"error: no valid date":              {"2023-02-29", "1900-02-29", "2024-13-01", "2024-04-31", "2024-03-05 25:00", "2024-03-05 13:60", "2024-03-05 13:04:05 CST", "2024-03-05 13:04+1", "2024-03-05 13:04 PM"},
		"error: outside the years":          {"0002-01-01", "9999-12-31 23:59:59"},
		"error: out of range":               {"9223372036854775808", "-9223372036854775808", "1e300"},
		"error: thousands":                  {"1,234", "1,600,000,000", "1.600.000", "1 234"},
		"error: is not a number or a date;": {"soon", "inf", "0x10", "1_000", "10:30", "5 Mar 24", "2024-03", "-"},
	} {
		for _, text := range texts {
			checkTimes(t, rules, want, text)
		}
	}
}

func TestTimeFormats(t *testing.T) {
	zone := loadZone(t, "Europe/Oslo")
	for _, c := range []struct{ format, text, want string }{
		{"%d/%m/%Y %H:%M", "1/2/2024 10:30", "2024-02-01T09:30:00Z"},
		{"%m/%d/%Y %H:%M", "03/01/2024 10:30", "2024-03-01T09:30:00Z"},
		{"%d/%m/%Y %H:%M %z", "01/02/2024 10:30 +0000", "2024-02-01T10:30:00Z"},
		{"%d/%m/%Y %H:%M %Z", "01/02/2024 10:30 UTC", "2024-02-01T10:30:00Z"},
		{"%d/%m/%Y %H:%M %Z", "01/02/2024 10:30 IST", "error: several zones"},
		{"%d/%m/%Y %H:%M", "30/02/2024 10:30", "error: no such day"},
		{"%d/%m/%Y", "31/04/2024", "error: no such day"},
		{"%d/%m/%Y %H:%M:%S", "1/3/2024 1:30:30", "2024-03-01T00:30:30Z"},
		{"%Y%m%d", "20230301", "2023-02-28T23:00:00Z"},
		{"%s", "86400", "1970-01-02T00:00:00Z"},
		{"02.01.2006 15:04", "01.02.2024 10:30", "2024-02-01T09:30:00Z"},
		{"02.01.2006 15:04 -0700", "01.02.2024 10:30 +0000", "2024-02-01T10:30:00Z"},
		{"%Y-%d-%m", "2024-01-13", "error: edges.time_format"},
		{"%d/%m/%Y", "01/13/2024", "error: edges.time_format"},
		{"%d/%m/%Y", "", "missing"},
	} {
		checkTimes(t, TimeRules{Format: c.format, Zone: zone}, c.want, c.text)
	}
}

func TestTimeScales(t *testing.T) {
	checkTimes(t, TimeRules{}, "1 2 missing 2.5 3 4", "1", "2", "", "2.5", "3", "4")
	checkTimes(t, TimeRules{}, "error: mix dates with plain numbers", "1", "2024-01-01")
	checkTimes(t, TimeRules{}, "error: mix dates with plain numbers", "2024-01-01", "1")
	checkTimes(t, TimeRules{}, "error: too large", "9007199254740993", "0.5")

	seconds := TimeRules{Unit: time.Second, Zone: loadZone(t, "Asia/Tokyo")}
	checkTimes(t, seconds, "1970-01-01T00:00:01Z 1970-01-01T00:00:02Z 1969-12-31T23:59:58.5Z 2024-01-01T00:00:00Z", "1", "2", "-1.5", "2024-01-01T00:00Z")
	checkTimes(t, seconds, "error: edges.time_unit", "1", "1600000000000")
	if err := (&TimeReader{}).Instant(math.MinInt64, time.Nanosecond); err == nil {
		t.Error("the least int64 passed for an instant")
	}
}

func TestDatesAgreeWithPackageTime(t *testing.T) {
	layouts := []string{time.RFC3339Nano, "2006-01-02 15:04:05.000000000-0700", "Mon, 2 Jan 2006 3:04:05.999999999 PM -07:00"}
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", 60*rapid.IntRange(-14*60, 14*60).Draw(t, "offset"))
		want := time.Unix(0, rapid.Int64Range(-9e18, 9e18).Draw(t, "instant")).In(zone)
		text := want.Format(rapid.SampledFrom(layouts).Draw(t, "layout"))
		if got := readTimes(TimeRules{}, text); got != want.UTC().Format(time.RFC3339Nano) {
			t.Fatalf("%s gives %s", text, got)
		}
	})
}

func TestWallClocksGiveBackTheirInstants(t *testing.T) {
	// Samoa skipped a day in 2011, and Lord Howe's summer time is half an hour.
	for _, name := range []string{"America/New_York", "Pacific/Apia", "Australia/Lord_Howe", "Africa/Casablanca"} {
		reader := TimeReader{Rules: TimeRules{Zone: loadZone(t, name)}}
		for _, year := range []int{1883, 1969, 2011, 2033, 2100} {
			for minute := 0; minute < 400*24*60; minute += 47 {
				want := time.Date(year, 1, 1, 0, minute, 0, 0, time.UTC).In(reader.Rules.Zone)
				_, offset := want.Zone()
				reader.Reset()
				if err := reader.WallClock(want.Unix()+int64(offset), time.Second); err != nil {
					t.Fatal(err)
				}
				// Where the clocks repeat a reading, its first instant stands for both.
				got := time.Unix(0, int64(reader.Column.Ticks[0])).In(reader.Rules.Zone)
				if !got.Equal(want) && (got.After(want) || got.Format(time.DateTime) != want.Format(time.DateTime)) {
					t.Fatalf("%s gives %s", want, got)
				}
			}
		}
	}
}

func TestSkippedWallClocksMoveOn(t *testing.T) {
	checkTimes(t, TimeRules{Zone: loadZone(t, "America/Sao_Paulo")}, "2018-11-04T03:00:00Z", "2018-11-04")
	checkTimes(t, TimeRules{Zone: loadZone(t, "Europe/Oslo")}, "2024-03-31T01:30:00Z", "2024-03-31 02:30")
}

func FuzzTimeText(f *testing.F) {
	for _, text := range []string{"2024-03-05T13:04:05.5+01:00", "Tue Mar 05 13:04:05 +0000 2024", "20240305T130405Z", "1,5", "1/2/24 1:02 PM"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var reader TimeReader
		err := reader.Text([]byte(text))
		if (err == nil) != (len(reader.Column.Ticks) == 1) {
			t.Fatalf("%q gives %v and %v", text, reader.Column.Ticks, err)
		}
		if want, failure := time.Parse(time.RFC3339Nano, text); failure == nil && err == nil && reader.Column.Ticks[0] != kpa.Tick(want.UnixNano()) {
			t.Fatalf("%q gives %d, want %d", text, reader.Column.Ticks[0], want.UnixNano())
		}
	})
}

func TestOnlyNumbersOutOfRangeBlameTheUnit(t *testing.T) {
	reader := TimeReader{Rules: TimeRules{Unit: time.Second}}
	if err := reader.Whole(1_700_000_000_000); err == nil || !strings.Contains(err.Error(), "edges.time_unit") {
		t.Errorf("a number: got %v", err)
	}
	year3000 := time.Date(3000, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()
	for _, err := range []error{reader.Instant(year3000, time.Microsecond), reader.WallClock(year3000, time.Microsecond)} {
		if err == nil || !strings.Contains(err.Error(), "year 3000") || strings.Contains(err.Error(), "time_unit") {
			t.Errorf("a timestamp: got %v", err)
		}
	}
}
