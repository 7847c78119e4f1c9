package cluster

import (
	"fmt"
	"slices"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/kpa"
)

// offsets are a zone's distances from UTC: values[i] holds from changes[i-1] up
// to changes[i]. They go to Spark as data, since Java has its own copy of the
// zones, and its own view of the hour that the clocks repeat.
type offsets struct {
	changes, values []kpa.Tick
}

// at is SQL for the offset at a number of nanoseconds.
func (o offsets) at(nanoseconds string) string {
	return fmt.Sprintf("get(%s, %s)", array(o.values, bigint), rank(nanoseconds, o.changes, bigint))
}

// margin is more than any offset.
const margin = kpa.Tick(config.Day)

// instantOffsets gives a zone's offset at each instant from first to last.
func instantOffsets(zone *time.Location, first, last kpa.Tick) (found offsets) {
	end := time.Unix(0, int64(last+margin))
	for at := time.Unix(0, int64(first-margin)).In(zone); ; {
		_, seconds := at.Zone()
		found.values = append(found.values, kpa.Tick(seconds)*kpa.Tick(time.Second))
		_, next := at.ZoneBounds()
		if next.IsZero() || next.After(end) {
			return found
		}
		// Past a zone's listed changes, Go ends a leap year's last stretch a day early.
		if !next.After(at) {
			next = at.Add(config.Day)
		}
		at, found.changes = next, append(found.changes, kpa.Tick(next.UnixNano()))
	}
}

// wallOffsets gives the offset that [connectors.TimeReader] takes off each
// reading of the local clocks. It can change only where the clocks stood just
// before or after they were set.
func wallOffsets(rules connectors.TimeRules, first, last kpa.Tick) offsets {
	instants := instantOffsets(rules.Zone, first, last)
	found := offsets{values: instants.values[:1:1]}
	for i, change := range instants.changes {
		readings := []kpa.Tick{change + instants.values[i], change + instants.values[i+1]}
		slices.Sort(readings)
		for _, reading := range readings {
			reader := connectors.TimeReader{Rules: rules}
			if reader.WallClock(int64(reading), time.Nanosecond) != nil {
				continue // It is out of range, and so past every row.
			}
			if offset := reading - reader.Column.Ticks[0]; offset != found.values[len(found.values)-1] {
				found.changes, found.values = append(found.changes, reading), append(found.values, offset)
			}
		}
	}
	return found
}
