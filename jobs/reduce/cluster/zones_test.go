package cluster

import (
	"slices"
	"testing"
	"time"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/kpa"
)

func (o offsets) lookUp(tick kpa.Tick) kpa.Tick {
	passed, _ := slices.BinarySearch(o.changes, tick+1)
	return o.values[passed]
}

func TestOffsetsAgreeWithTheZone(t *testing.T) {
	// Apia skipped a day in 2011, and 2040 is past the changes that zones list.
	for _, name := range []string{"UTC", "Europe/Oslo", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia"} {
		for _, year := range []int{2011, 2040} {
			zone, err := time.LoadLocation(name)
			if err != nil {
				t.Fatal(err)
			}
			first := kpa.Tick(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC).UnixNano())
			last := first + kpa.Tick(400*24*time.Hour)
			reader := connectors.TimeReader{Rules: connectors.TimeRules{Zone: zone}}
			instants, walls := instantOffsets(zone, first, last), wallOffsets(reader.Rules, first, last)
			for tick := first; tick <= last; tick += kpa.Tick(15 * time.Minute) {
				at := time.Unix(0, int64(tick)).UTC()
				if _, seconds := at.In(zone).Zone(); instants.lookUp(tick) != kpa.Tick(seconds)*1e9 {
					t.Fatalf("%s at %v: got the offset %d, want %d s", name, at, instants.lookUp(tick), seconds)
				}
				reader.Reset()
				if err := reader.WallClock(int64(tick), time.Nanosecond); err != nil {
					t.Fatal(err)
				}
				if got, want := tick-walls.lookUp(tick), reader.Column.Ticks[0]; got != want {
					t.Fatalf("%s, when the clocks show %v: got %d, want %d", name, at, got, want)
				}
			}
		}
	}
}
