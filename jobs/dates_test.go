package jobs

import (
	"fmt"
	"testing"
	"time"
)

func TestDaysEndInTheConfiguredZone(t *testing.T) {
	now := time.Date(2026, 3, 30, 23, 30, 0, 0, time.UTC)
	for _, test := range []struct{ asOf, zone, want string }{
		{"yesterday", "UTC", "2026-03-29<03-30 00:00 "},
		// It is already the 31st in Oslo, where the 29th has 23 hours.
		{"2026-03-28..yesterday", "Europe/Oslo", "2026-03-28<03-28 23:00 2026-03-29<03-29 22:00 2026-03-30<03-30 22:00 "},
		// Santiago's clocks skip the midnight that starts the 8th.
		{"2024-09-07", "America/Santiago", "2024-09-07<09-08 04:00 "},
	} {
		zone, err := time.LoadLocation(test.zone)
		if err != nil {
			t.Fatal(err)
		}
		dates, err := parseDates(test.asOf, now, zone)
		got := ""
		for _, day := range dates {
			got += fmt.Sprintf("%s<%s ", day.name, day.end.UTC().Format("01-02 15:04"))
		}
		if err != nil || got != test.want {
			t.Errorf("%s in %s: got %q, %v; want %q", test.asOf, test.zone, got, err, test.want)
		}
	}
}
