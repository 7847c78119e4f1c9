package findings

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/kindred/kindred/kpa"
)

// Blank stands for a number that has no value.
const Blank = "-"

// Percent spells a share to a tenth of a percent, and never rounds one that is
// strictly between 0 and 1 to either.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.001:
		return "under 0.1%"
	case share < 1 && share > 0.999:
		return "over 99.9%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// Share is part over whole, or 0 of nothing.
func Share(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }

// Count spells a whole number with commas.
func Count(n int64) string { return humanize.Comma(n) }

// Counted is a number with its noun: "1 link", "2,000 links".
func Counted[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(int64(n)) + " " + noun
}

// Decimal spells an estimate to three places.
func Decimal(value *float64) string {
	if value == nil {
		return Blank
	}
	return strconv.FormatFloat(*value, 'f', 3, 64)
}

// Interval spells an estimate's 95% interval.
func Interval(estimate kpa.Estimate) string {
	if estimate.Low == nil || estimate.High == nil {
		return Blank
	}
	return Decimal(estimate.Low) + " to " + Decimal(estimate.High)
}

// factor spells a ratio to about two digits.
func factor(ratio float64) string {
	switch {
	case ratio >= 9.95:
		return humanize.Commaf(float64(int64(min(ratio, 1e15) + 0.5)))
	case ratio >= 0.995:
		return fmt.Sprintf("%.1f", ratio)
	case ratio > 0 && ratio < 0.005:
		return slight
	}
	return fmt.Sprintf("%.2f", ratio)
}

const slight = "<0.01"

// times spells a ratio for a table.
func times(ratio float64) string {
	if factor(ratio) == slight {
		return slight
	}
	return "×" + factor(ratio)
}

func pValue(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.2g", p)
}

// Visible spells out characters of users' text that would not show, would reorder
// the text around them, or would steer a terminal.
func Visible(text string) string {
	hidden := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, hidden) {
		return strconv.Quote(text)
	}
	return text
}

// quoted sets a label inside a sentence.
func quoted(label string) string {
	if shown := Visible(label); shown != label {
		return shown
	}
	return `"` + label + `"`
}

func capitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// When names a moment as a sentence would: "on 2026-03-01" or "at time 0.25".
func When(moment kpa.Moment) string {
	if _, isDate := moment.Time(); isDate {
		return "on " + momentName(moment)
	}
	return "at " + momentName(moment)
}

func momentName(moment kpa.Moment) string {
	if date, isDate := moment.Time(); isDate {
		return date.Format(time.DateOnly)
	}
	return "time " + PlainTime(moment)
}

// PlainTime shortens a time that is a number to six significant digits, or to
// its whole part if that is longer.
func PlainTime(moment kpa.Moment) string {
	const digits = 6
	whole, _, isFraction := strings.Cut(string(moment), ".")
	number, err := strconv.ParseFloat(string(moment), 64)
	if err != nil || !isFraction || len(whole) >= digits {
		return whole
	}
	return strconv.FormatFloat(number, 'g', digits, 64)
}
