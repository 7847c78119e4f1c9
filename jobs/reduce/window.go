package reduce

import (
	"math"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/internal/calendar"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Open is the end of a window that has none.
const Open kpa.Tick = math.MaxInt64

// Window is a plan's limits in time, as ticks of the edges' scale.
type Window struct {
	Clock kpa.Clock
	// Ends holds the first tick that each cut leaves out.
	Ends []kpa.Tick

	from       kpa.Tick
	last       config.Stretch
	resolution config.Stretch
}

// Window reads the plan's times on a scale, which is known only from the edges.
func (p *Plan) Window(scale kpa.Scale) (*Window, error) {
	settings := p.Settings
	window := &Window{
		Clock: kpa.Clock{Scale: scale, Zone: settings.Timezone.Location},
		last:  settings.Window.Last, resolution: settings.History.Resolution,
	}
	to, err := p.tick("window.to", settings.Window.To, scale, Open)
	if err != nil {
		return nil, err
	}
	if window.from, err = p.tick("window.from", settings.Window.From, scale, schemas.NoTime); err != nil {
		return nil, err
	}
	if window.from >= to {
		return nil, SettingsErrorf("window.from must come before window.to")
	}
	for _, cut := range p.Cuts {
		switch {
		case cut.IsZero():
			window.Ends = append(window.Ends, to)
		case scale != kpa.Instants:
			return nil, notDates("--as-of")
		default:
			window.Ends = append(window.Ends, min(to, kpa.Tick(cut.UnixNano())))
		}
	}
	if err := checkStretch("window.last", window.last, scale); err != nil {
		return nil, err
	}
	if err := checkStretch("tuning.half_life", settings.Tuning.HalfLife, scale); err != nil {
		return nil, err
	}
	if settings.History.Period.Unit != "" && scale != kpa.Instants && p.History {
		return nil, notDates("history.period")
	}
	return window, checkStretch("history.resolution", window.resolution, scale)
}

func notDates(setting string) error {
	return SettingsErrorf("%s needs dates, but the edges' times are plain numbers; if they count from 1970, set edges.time_unit (s, ms, us or ns), "+
		`and if they read like 20260131, set edges.time_format to "%%Y%%m%%d"`, setting)
}

func checkStretch(setting string, stretch config.Stretch, scale kpa.Scale) error {
	switch {
	case stretch.Duration != 0 && scale != kpa.Instants:
		return notDates(setting)
	case stretch.Number != 0 && scale == kpa.Instants:
		return SettingsErrorf("%s needs a unit, as in 12h or 90d, since the edges' times are dates", setting)
	}
	return nil
}

// tick reads a point as an ISO date or a number, or else as the edges spell theirs.
func (p *Plan) tick(setting string, point config.Point, scale kpa.Scale, unset kpa.Tick) (kpa.Tick, error) {
	if point == "" {
		return unset, nil
	}
	rules := connectors.EdgeRequest(p.Settings).Times
	reader := connectors.TimeReader{Rules: connectors.TimeRules{Unit: rules.Unit, Zone: rules.Zone}}
	err := reader.Text([]byte(point))
	if rules.Format != "" && (err != nil || reader.Column.Scale != kpa.Instants) {
		reader = connectors.TimeReader{Rules: rules}
		err = reader.Text([]byte(point))
	}
	if err != nil {
		return 0, SettingsErrorf("%s: %w", setting, err)
	}
	tick, given := reader.Column.Ticks[0], reader.Column.Scale
	switch {
	case tick == schemas.NoTime:
		return 0, SettingsErrorf("%s: %q is no time", setting, point)
	case given == scale:
		return tick, nil
	case given == kpa.Instants:
		return 0, notDates(setting)
	case scale == kpa.Instants:
		return 0, SettingsErrorf("%s must be a date, such as 2026-01-31, since the edges' times are dates", setting)
	case scale == kpa.Fractions:
		return kpa.FractionTick(float64(tick)), nil
	}
	return kpa.Tick(math.Ceil(tick.Fraction())), nil
}

// FirstScored returns the first tick that is scored at a cut. window.last counts
// back from the cut's end or, if it has none, from just after the newest edge.
func (w *Window) FirstScored(cut int, newest kpa.Tick) kpa.Tick {
	if !w.last.IsSet() {
		return w.from
	}
	end, past := w.Ends[cut], kpa.Tick(0)
	if end == Open {
		end, past = newest, 1
	}
	switch {
	case w.Clock.Scale == kpa.Fractions:
		return kpa.FractionTick(end.Fraction()-w.last.Number) + past
	case w.Clock.Scale == kpa.WholeNumbers && past == 1:
		return before(end, math.Ceil(w.last.Number)) + past
	case w.Clock.Scale == kpa.WholeNumbers:
		return before(end, math.Floor(w.last.Number))
	}
	start := w.Clock.Time(end).Add(-w.last.Duration)
	if w.last.Duration%config.Day == 0 {
		// Whole days follow the calendar, where some have 23 or 25 hours.
		start = w.Clock.Time(end).AddDate(0, 0, -int(w.last.Duration/config.Day))
	}
	if start.Before(time.Unix(0, math.MinInt64)) {
		return schemas.NoTime
	}
	return kpa.Tick(start.UnixNano()) + past
}

// before subtracts a whole number without overflow.
func before(tick kpa.Tick, length float64) kpa.Tick {
	if length >= math.MaxInt64 || float64(tick)-length <= math.MinInt64 {
		return schemas.NoTime
	}
	return tick - kpa.Tick(length)
}

// Rounds reports whether there is a history.resolution.
func (w *Window) Rounds() bool { return w.resolution.IsSet() }

// Round rounds a tick down to history.resolution, and keeps ticks in order. Whole
// days start at midnight in the configured zone; anything else counts from 0,
// which for dates is 1970 UTC.
func (w *Window) Round(tick kpa.Tick) kpa.Tick {
	switch length, number := w.resolution.Duration, w.resolution.Number; {
	case !w.Rounds():
		return tick
	case w.Clock.Scale == kpa.Fractions:
		return kpa.FractionTick(floorMultiple(tick.Fraction(), number))
	case w.Clock.Scale == kpa.WholeNumbers && number == math.Trunc(number):
		return floor(tick, kpa.Tick(min(number, 1<<62)))
	case w.Clock.Scale == kpa.WholeNumbers:
		return kpa.Tick(math.Ceil(floorMultiple(float64(tick), number)))
	case length%config.Day != 0:
		return floor(tick, kpa.Tick(length))
	default:
		year, month, day := w.Clock.Time(tick).Date()
		midnight := floor(kpa.Tick(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).UnixNano()), kpa.Tick(length))
		year, month, day = time.Unix(0, int64(midnight)).UTC().Date()
		return kpa.Tick(calendar.StartOfDay(year, month, day, w.Clock.Zone).UnixNano())
	}
}

func floor(tick, step kpa.Tick) kpa.Tick {
	rest := tick % step
	if rest < 0 {
		rest += step
	}
	return tick - rest
}

// floorMultiple forgives the rounding error by which 0.3/0.1 is under 3.
func floorMultiple(x, step float64) float64 {
	return math.Floor(x/step+1e-9) * step
}
