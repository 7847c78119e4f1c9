package chart

import (
	"encoding/xml"
	"html/template"
	"math"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/plot"
	"pgregory.net/rapid"
)

func parse(t rapid.TB, svg template.HTML) {
	t.Helper()
	if err := xml.Unmarshal([]byte(svg), &struct{}{}); err != nil {
		t.Fatalf("%v in\n%s", err, svg)
	}
	if strings.Contains(string(svg), "NaN") || strings.Contains(string(svg), "Inf") {
		t.Fatalf("a number is not finite in\n%s", svg)
	}
}

func TestTicks(t *testing.T) {
	date := func(text string) float64 {
		at, err := time.Parse(time.DateTime, text)
		if err != nil {
			t.Fatal(err)
		}
		return float64(at.Unix())
	}
	for _, c := range []struct {
		scale     Scale
		low, high float64
		want      string
	}{
		{Linear, 0.1, 0.5, "0.1|0.2|0.3|0.4|0.5"},
		{Linear, -0.5, 3.5, "0|1|2|3"},
		{Linear, 0, 40000, "0|10,000|20,000|30,000|40,000"},
		{Linear, 7, 7, "6.0|6.5|7.0|7.5|8.0"},
		{Log, 1, 20, "1|2|5|10|20"},
		{Log, 1, 1e8, "1|100|10k|1M|100M"},
		{LogPercent, 1e-4, 1, "0.01%|0.1%|1%|10%|100%"},
		{Times, date("2024-01-01 00:00:00"), date("2024-01-01 11:00:00"), "1 Jan 00:00|1 Jan 03:00|1 Jan 06:00|1 Jan 09:00"},
		{Times, date("2024-01-03 00:00:00"), date("2024-01-30 00:00:00"), "8 Jan|15 Jan|22 Jan|29 Jan"},
		{Times, date("2023-09-15 00:00:00"), date("2024-08-15 00:00:00"), "Nov 2023|Jan 2024|Mar 2024|May 2024|Jul 2024"},
		{Times, date("1958-06-01 00:00:00"), date("1999-06-01 00:00:00"), "1960|1970|1980|1990"},
		{Days, date("2024-03-01 00:00:00"), date("2024-03-01 00:00:00"), "29 Feb|1 Mar|2 Mar"},
	} {
		axis := plot.New().X
		Axis{Scale: c.scale}.lay(&axis, []float64{c.low, c.high}, 600, func(string) float64 { return 100 })
		var labels []string
		for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, "|"); got != c.want {
			t.Errorf("from %v to %v: got %s, want %s", c.low, c.high, got, c.want)
		}
	}
}

func TestXYDrawsAnyNumbers(t *testing.T) {
	awkward := []float64{0, 1, -1, 1e-300, 1.7e18, 1.7e18 + 256, 9e19, 1e40, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	number := rapid.OneOf(rapid.Float64(), rapid.SampledFrom(awkward))
	rapid.Check(t, func(t *rapid.T) {
		c := XY{
			X: Axis{Scale: rapid.SampledFrom([]Scale{Linear, Log, Times, Days}).Draw(t, "x scale")},
			Y: Axis{Scale: rapid.SampledFrom([]Scale{Linear, Percent, Log, LogPercent}).Draw(t, "y scale")},
		}
		point := rapid.Custom(func(t *rapid.T) Point {
			return Point{number.Draw(t, "x"), number.Draw(t, "y"), number.Draw(t, "low"), number.Draw(t, "high")}
		})
		for _, style := range []Style{Dots, Band, Line, Rule} {
			c.Series = append(c.Series, Series{Style: style, Points: rapid.SliceOfN(point, 0, 3).Draw(t, "points"), Backdrop: rapid.Bool().Draw(t, "backdrop")})
		}
		parse(t, c.SVG(350))
	})
}
