package chart

import (
	"encoding/xml"
	"html/template"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/plot"
	"pgregory.net/rapid"
)

// drawing is the part of a chart that is not rotated.
type drawing struct {
	Texts []struct {
		X    float64 `xml:"x,attr"`
		Y    float64 `xml:"y,attr"`
		Text string  `xml:",chardata"`
	} `xml:"g>text"`
	Paths []struct {
		Style string `xml:"style,attr"`
	} `xml:"g>path"`
}

func parse(t rapid.TB, svg template.HTML) (d drawing) {
	t.Helper()
	if err := xml.Unmarshal([]byte(svg), &d); err != nil {
		t.Fatalf("%v in\n%s", err, svg)
	}
	if strings.Contains(string(svg), "NaN") || strings.Contains(string(svg), "Inf") {
		t.Fatalf("a number is not finite in\n%s", svg)
	}
	return d
}

func (d drawing) find(t *testing.T, text string) (x, y float64) {
	t.Helper()
	for _, found := range d.Texts {
		if found.Text == text {
			return found.X, found.Y
		}
	}
	t.Fatalf("no text %q among %v", text, d.Texts)
	return 0, 0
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
	awkward := []float64{0, 1, -1, 1e-300, 1.7e18, 1.7e18 + 256, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	number := rapid.OneOf(rapid.Float64(), rapid.SampledFrom(awkward))
	rapid.Check(t, func(t *rapid.T) {
		c := XY{
			X: Axis{Scale: rapid.SampledFrom([]Scale{Linear, Log, Times, Days}).Draw(t, "x scale")},
			Y: Axis{Scale: rapid.SampledFrom([]Scale{Linear, Log, LogPercent}).Draw(t, "y scale")},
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

func TestBarsEndInProportion(t *testing.T) {
	names := map[float64]string{0: "none", 1: "one", 4: "four"}
	d := parse(t, Bars{Names: []string{"a", "b", "c"}, Sets: []BarSet{{Values: []float64{4, 1, 0}}}, Format: func(v float64) string { return names[v] }}.SVG(400))
	four, top := d.find(t, "four")
	one, middle := d.find(t, "one")
	none, _ := d.find(t, "none")
	if ratio := (four - none) / (one - none); math.Abs(ratio-4) > 0.01 {
		t.Errorf("the bar of 4 is %v times that of 1", ratio)
	}
	if _, a := d.find(t, "a"); top >= middle || math.Abs(a-top) > 5 {
		t.Errorf("the first name is at height %v, its bar at %v and the next bar at %v", a, top, middle)
	}
}

func TestHeatMapKeepsRowsAndColumnsApart(t *testing.T) {
	values := [][]float64{{40, 0}, {1, -1}}
	d := parse(t, HeatMap{Names: []string{"a", "b"}, Value: func(row, column int) (float64, bool) {
		return values[row][column], values[row][column] >= 0
	}}.SVG(400))
	left, top := d.find(t, "40")
	if x, y := d.find(t, "0.00"); x <= left || y != top {
		t.Errorf("row a, column b is at (%v, %v), and a, a at (%v, %v)", x, y, left, top)
	}
	if _, y := d.find(t, "1.0"); y <= top {
		t.Errorf("row b is at %v, above row a at %v", y, top)
	}
	var fills []string
	for _, path := range d.Paths {
		if fill, found := strings.CutPrefix(path.Style, "fill:#"); found {
			fills = append(fills, fill)
		}
	}
	// Each column from the bottom: neutral, the deepest red, a blank, the deepest blue.
	if diff := cmp.Diff([]string{"F7F7F7", "B2182B", "2166AC"}, fills); diff != "" {
		t.Error(diff)
	}
}

func TestLongLabelsAreShortenedAndNumbered(t *testing.T) {
	const room, family = 120, "👩‍👩‍👧"
	short := []string{"DK", "日本"}
	if got, numbered := fitLabels(short, room, fontSize); numbered || !slices.Equal(got, short) {
		t.Errorf("%q became %q", short, got)
	}
	got, numbered := fitLabels([]string{"DK", "Engineering, storage, east", strings.Repeat("東", 40), strings.Repeat(family, 40)}, room, fontSize)
	want := []string{"1. DK", "2. Engineerin… east", "3. 東東東東東…東東", "4. " + strings.Repeat(family, 4) + "…" + family}
	if diff := cmp.Diff(want, got); diff != "" || !numbered {
		t.Error(numbered, diff)
	}
}
