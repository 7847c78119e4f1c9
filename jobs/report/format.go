package report

import (
	"fmt"
	"html/template"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/kpa"
)

// blank stands for a number that has no value.
const blank = "–"

// visible spells out characters of users' text that would not show, or would
// reorder the text around them.
func visible(text string) string {
	hidden := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }
	if !utf8.ValidString(text) || strings.ContainsFunc(text, hidden) {
		return strconv.Quote(text)
	}
	return text
}

// inline sets a label inside a sentence, whichever way its script runs.
func inline(label string) string { return "\u2068" + visible(label) + "\u2069" }

// proseWriter returns a function that escapes a sentence, and keeps each date,
// flag and formula in it on one line.
func proseWriter() func(string) template.HTML {
	unbroken := regexp.MustCompile(`\d{4}-\d\d-\d\d|--[a-z-]{2,20}|[θαp] = [-\d.]{1,9}`)
	return func(text string) template.HTML {
		return template.HTML(unbroken.ReplaceAllString(template.HTMLEscapeString(text), `<span class="unbroken">$0</span>`))
	}
}

func count(n int64) string { return humanize.Comma(n) }

func counted[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return count(int64(n)) + " " + noun
}

func decimal(value *float64) string {
	if value == nil {
		return blank
	}
	return strconv.FormatFloat(*value, 'f', 3, 64)
}

func share(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }

func percent(value *float64) string {
	if value == nil {
		return blank
	}
	return findings.Percent(*value)
}

func interval(estimate kpa.Estimate) string {
	if estimate.Low == nil || estimate.High == nil {
		return blank
	}
	return decimal(estimate.Low) + " to " + decimal(estimate.High)
}

func pValue(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.2g", p)
}

// appendPoint adds a value and its interval at x, if there is a value.
func appendPoint(points []chart.Point, x float64, value, low, high *float64) []chart.Point {
	switch {
	case value == nil:
		return points
	case low == nil || high == nil:
		low, high = value, value
	}
	return append(points, chart.Point{X: x, Y: *value, Low: *low, High: *high})
}
