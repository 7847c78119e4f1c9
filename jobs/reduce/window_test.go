package reduce_test

import (
	"strings"
	"testing"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
)

func windowOf(t *testing.T, sets string, scale kpa.Scale) (*reduce.Window, error) {
	t.Helper()
	document, err := config.Read(config.Options{Sets: append(strings.Fields(sets), "edges.from=e")})
	if err != nil {
		t.Fatal(err)
	}
	settings, err := document.Resolve("")
	if err != nil {
		t.Fatal(err)
	}
	return (&reduce.Plan{Settings: settings, Cuts: []time.Time{{}}, History: true}).Window(scale)
}

func instant(text string) kpa.Tick {
	when, _ := time.Parse(time.DateTime, text)
	return kpa.Tick(when.UnixNano())
}

func TestWindowStartAndRounding(t *testing.T) {
	for _, test := range []struct {
		sets                   string
		scale                  kpa.Scale
		newest, start, rounded kpa.Tick
	}{
		{"window.last=10 history.resolution=4", kpa.WholeNumbers, -1, -10, -4},
		{"window.last=2.5 window.to=10 history.resolution=exact", kpa.WholeNumbers, 7, 8, 7},
		{"window.from=2.5 history.resolution=2.5", kpa.WholeNumbers, 4, 3, 3},
		{"window.from=0 history.resolution=0.25", kpa.Fractions, kpa.FractionTick(0.8), 0, kpa.FractionTick(0.75)},
		{"window.last=90m history.resolution=1h", kpa.Instants, instant("2026-01-01 12:45:00"), instant("2026-01-01 11:15:00") + 1, instant("2026-01-01 12:00:00")},
		// Oslo's clocks go forward on 29 March, so these two days have 47 hours.
		{
			"timezone=Europe/Oslo window.to=2026-03-30 window.last=2d history.resolution=1d", kpa.Instants,
			instant("2026-03-29 21:59:00"), instant("2026-03-27 23:00:00"), instant("2026-03-28 23:00:00"),
		},
	} {
		window, err := windowOf(t, test.sets, test.scale)
		if err != nil {
			t.Fatal(err)
		}
		if start, rounded := window.FirstScored(0, test.newest), window.Round(test.newest); start != test.start || rounded != test.rounded {
			t.Errorf("%s: scores from %d and rounds to %d; want %d and %d", test.sets, start, rounded, test.start, test.rounded)
		}
	}
}

func TestAWindowMustFitTheTimes(t *testing.T) {
	for _, test := range []struct {
		sets  string
		scale kpa.Scale
		want  string
	}{
		{"window.to=2026-01-01", kpa.WholeNumbers, "edges.time_unit"},
		{"history.period=week", kpa.Fractions, "edges.time_unit"},
		{"window.to=2026", kpa.Instants, "must be a date"},
		{"window.last=90", kpa.Instants, "needs a unit"},
		{"window.from=5 window.to=5", kpa.WholeNumbers, "must come before"},
	} {
		if _, err := windowOf(t, test.sets, test.scale); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.sets, err, test.want)
		}
	}
}
