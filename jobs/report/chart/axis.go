package chart

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"
	"gonum.org/v1/plot"
)

// Scale is how an axis places and names its values.
type Scale int

// The scales.
const (
	Linear  Scale = iota
	Times         // seconds since 1970, named in UTC
	Days          // the same, with no tick inside a day
	Percent       // shares, named as percentages
	Log
	LogPercent // the same on a log scale
)

// Axis is one side of an [XY] chart.
type Axis struct {
	Title string
	Scale Scale
	// Cover lists values to keep in view beside the data.
	Cover []float64
	// Marks, if set, are the ticks to choose from, in ascending order.
	Marks []Mark
}

// Mark is a named place on an axis.
type Mark = plot.Tick

const day = 24 * 60 * 60

func (s Scale) isLog() bool { return s == Log || s == LogPercent }

// places leaves room to subtract and divide any two values without overflow, and for
// the chart beside a label that spells one out.
func (s Scale) places(value float64) bool {
	const huge, latest = 1e20, 1e10 // seconds, in the year 2286
	if s == Times || s == Days {
		return math.Abs(value) < latest
	}
	return math.Abs(value) < huge && (!s.isLog() || value > 1/huge)
}

// limits returns a range that holds the values and is never empty.
func (s Scale) limits(values []float64) (low, high float64) {
	values = slices.DeleteFunc(values, func(value float64) bool { return !s.places(value) })
	if len(values) == 0 {
		values = []float64{1}
	}
	low, high = slices.Min(values), slices.Max(values)
	var margin float64
	switch {
	case s.isLog() && high < 4*low:
		return low / 2, high * 2
	case s.isLog():
		return low / 1.2, high * 1.2
	case s == Days && high-low < day:
		margin = day
	case s == Times && high-low < 2:
		margin = 1
	case high-low <= 1e-12*max(math.Abs(high), 1):
		margin = max(1, 1e-12*math.Abs(high))
	}
	return low - margin, high + margin
}

// lay sets an axis up to show the values, with the most ticks that fit its length.
// room is the length that one tick's label needs.
func (a Axis) lay(axis *plot.Axis, values []float64, length float64, room func(label string) float64) {
	axis.Min, axis.Max = a.Scale.limits(slices.Concat(values, a.Cover))
	if a.Scale.isLog() {
		axis.Scale = plot.LogScale{}
	}
	// spaced drops the ticks that are out of range, too long or too near the one before.
	spaced := func(ticks []plot.Tick) (kept plot.ConstantTicks, crowded bool) {
		for _, tick := range ticks {
			switch last := len(kept) - 1; {
			case tick.Value < axis.Min || tick.Value > axis.Max || room(tick.Label) > length:
			case last >= 0 && length*(axis.Norm(tick.Value)-axis.Norm(kept[last].Value)) < (room(tick.Label)+room(kept[last].Label))/2:
				crowded = true
			default:
				kept = append(kept, tick)
			}
		}
		return kept, crowded
	}
	axis.Tick.Marker, _ = spaced(a.Marks)
	for parts, crowded := 12.0, len(a.Marks) == 0; crowded && parts > 0; parts-- {
		axis.Tick.Marker, crowded = spaced(a.Scale.ticks(axis.Min, axis.Max, parts))
	}
}

// ticks cuts [low, high] at round values into at most about so many parts, and
// may pass either end.
func (s Scale) ticks(low, high, parts float64) []plot.Tick {
	switch s {
	case Percent:
		ticks := linearTicks(100*low, 100*high, roundStep(100*(high-low)/parts))
		for i, tick := range ticks {
			ticks[i] = plot.Tick{Value: tick.Value / 100, Label: tick.Label + "%"}
		}
		return ticks
	case Log:
		return logTicks(low, high, parts, compact)
	case LogPercent:
		return logTicks(low, high, parts, func(share float64) string { return compact(100*share) + "%" })
	case Times:
		return timeTicks(low, high, (high-low)/parts)
	case Days:
		return timeTicks(low, high, max(day, (high-low)/parts))
	default:
		return linearTicks(low, high, roundStep((high-low)/parts))
	}
}

// roundStep rounds up to 1, 2 or 5 times a power of ten.
func roundStep(least float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	multiples := []float64{1, 2, 5, 10}
	i, _ := slices.BinarySearch(multiples, least/power-1e-9)
	return multiples[i] * power
}

func linearTicks(low, high, step float64) (ticks []plot.Tick) {
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	for n := math.Ceil(low/step - 1e-9); n <= high/step+1e-9; n++ {
		value := n*step + 0 // Adding 0 turns −0 into 0.
		label := strconv.FormatFloat(value, 'f', decimals, 64)
		if step >= 1000 {
			label = humanize.Commaf(value)
		}
		// Rounding must not put a tick just outside the range.
		ticks = append(ticks, plot.Tick{Value: min(max(value, low), high), Label: label})
	}
	return ticks
}

func logTicks(low, high, parts float64, name func(float64) string) (ticks []plot.Tick) {
	decades := math.Log10(high / low)
	multiples, stride := []float64{1}, math.Ceil(decades/parts)
	if decades < 2.5 && 3*decades <= parts {
		multiples = []float64{1, 2, 5}
	}
	for power := stride * math.Floor(math.Log10(low)/stride); power <= math.Log10(high); power += stride {
		for _, multiple := range multiples {
			value := multiple * math.Pow10(int(power))
			ticks = append(ticks, plot.Tick{Value: value, Label: name(value)})
		}
	}
	return ticks
}

// compact names a value that has one significant digit: 0.02, 500, 10k.
func compact(value float64) string {
	switch {
	case value >= 1e12 || value < 0.99e-4:
		return strconv.FormatFloat(value, 'g', 1, 64)
	case value >= 1000:
		digits, prefix := humanize.ComputeSI(value)
		return humanize.Ftoa(digits) + prefix
	}
	return humanize.Ftoa(value)
}

// timeTicks are at least so many seconds apart.
func timeTicks(low, high, least float64) (ticks []plot.Tick) {
	const minute, hour, month = 60, 3600, 30.4375 * day
	add := func(at time.Time, layout string) {
		ticks = append(ticks, plot.Tick{Value: float64(at.Unix()), Label: at.UTC().Format(layout)})
	}
	steps := []float64{1, 5, 15, minute, 5 * minute, 15 * minute, hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day, 7 * day, 14 * day}
	if i, _ := slices.BinarySearch(steps, least); i < len(steps) {
		layout := "2 Jan"
		if steps[i] < minute {
			layout = time.TimeOnly
		} else if steps[i] < day {
			layout = "2 Jan 15:04"
		}
		const monday = 4 * day
		for at := monday + steps[i]*math.Ceil((low-monday)/steps[i]); at <= high; at += steps[i] {
			add(time.Unix(int64(at), 0), layout)
		}
		return ticks
	}
	months, layout := 12*int(roundStep(max(1, least/(12*month)))), "2006"
	if withinYear := []int{1, 2, 3, 6}; least <= 6*month {
		i, _ := slices.BinarySearch(withinYear, int(math.Ceil(least/month)))
		months, layout = withinYear[i], "Jan 2006"
	}
	year := time.Unix(int64(low), 0).UTC().Year()
	for at := time.Date(year-year%max(1, months/12), 1, 1, 0, 0, 0, 0, time.UTC); float64(at.Unix()) <= high; at = at.AddDate(0, months, 0) {
		add(at, layout)
	}
	return ticks
}
