package chart

import (
	"html/template"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// XY is a chart of points and lines. Later series lie on top.
type XY struct {
	X, Y   Axis
	Series []Series
}

// Series is points drawn alike.
type Series struct {
	// Name is its entry in the legend; empty for none.
	Name   string
	Color  Color
	Style  Style
	Points []Point
	// Backdrop series are cut off at the chart's edge, where others move it.
	Backdrop bool
}

// Point is a value and, if High is above Low, its interval.
type Point struct{ X, Y, Low, High float64 }

// Style is how a series is drawn. The page uses it as a CSS class.
type Style string

// The styles.
const (
	Dots   Style = "dots" // with a whisker for each interval
	Band   Style = "band" // a line inside its intervals
	Line   Style = "line"
	Dashed Style = "dashed"
	Dotted Style = "dotted"
	Rule   Style = "rule" // an upright line at each X
)

// Legend is for the page to show, where it can wrap.
func (c XY) Legend() (keys []Key) {
	for _, series := range c.Series {
		if series.Name != "" && len(series.Points) > 0 {
			keys = append(keys, Key{series.Name, series.Color, series.Style})
		}
	}
	return keys
}

// SVG draws the chart at most width CSS pixels wide.
func (c XY) SVG(width float64) template.HTML {
	height := min(0.75*width, 260)
	p := newPlot()
	xs, ys := c.inView()
	c.X.lay(&p.X, xs, width-60, func(label string) float64 { return textWidth(label, fontSize) + 24 })
	c.Y.lay(&p.Y, ys, height-50, func(string) float64 { return 1.8 * fontSize })
	x, y := p.X, p.Y

	hairline := draw.LineStyle{Color: faint, Width: 1}
	p.Add(&plotter.Grid{Vertical: hairline, Horizontal: hairline})
	radius := vg.Length(min(3.2, width/85))
	for _, series := range c.Series {
		series.Points = c.placed(series)
		p.Add(series.plotters(y.Min, y.Max, radius)...)
	}
	p.X, p.Y = x, y // Add has widened them to the backdrops.
	return render(p, width, height, c.X.Title, c.Y.Title)
}

// placed returns the points that the axes can hold, each with an interval, if
// only one of no width.
func (c XY) placed(series Series) (points []Point) {
	for _, point := range series.Points {
		if !(point.High > point.Low) {
			point.Low, point.High = point.Y, point.Y
		}
		if c.X.Scale.places(point.X) && (series.Style == Rule || c.Y.Scale.places(point.Y)) {
			points = append(points, point)
		}
	}
	return points
}

func (c XY) inView() (xs, ys []float64) {
	for _, series := range c.Series {
		if series.Backdrop || series.Style == Rule {
			continue
		}
		for _, point := range c.placed(series) {
			if c.Y.Scale.isLog() { // One thin sample's interval could span many decades.
				point.Low, point.High = max(point.Low, point.Y/3), min(point.High, point.Y*3)
			}
			xs, ys = append(xs, point.X), append(ys, point.Y, point.Low, point.High)
		}
	}
	return xs, ys
}

// plotters draws the series on a chart whose y axis runs from bottom to top.
func (s Series) plotters(bottom, top float64, radius vg.Length) (plotters []plot.Plotter) {
	var values, lows, highs plotter.XYs
	for _, point := range s.Points {
		values = append(values, plotter.XY{X: point.X, Y: point.Y})
		lows = append(lows, plotter.XY{X: point.X, Y: min(max(point.Low, bottom), top)})
		highs = append(highs, plotter.XY{X: point.X, Y: min(max(point.High, bottom), top)})
	}
	line := func(through plotter.XYs, width vg.Length, dashes ...vg.Length) {
		plotters = append(plotters, &plotter.Line{XYs: through, LineStyle: draw.LineStyle{Color: s.Color, Width: width, Dashes: dashes}})
	}
	dots := func() {
		plotters = append(plotters, &plotter.Scatter{XYs: values, GlyphStyle: draw.GlyphStyle{Color: s.Color, Radius: radius, Shape: draw.CircleGlyph{}}})
	}
	switch {
	case len(values) == 0:
	case s.Style == Rule:
		for _, at := range values {
			line(plotter.XYs{{X: at.X, Y: bottom}, {X: at.X, Y: top}}, 1.2, 4, 3)
		}
	case s.Style == Dots || len(values) == 1 && !s.Backdrop:
		for i := range values {
			if highs[i].Y > lows[i].Y {
				line(plotter.XYs{lows[i], highs[i]}, 1.3)
			}
		}
		dots()
	case s.Style == Band:
		slices.Reverse(highs)
		plotters = append(plotters, &plotter.Polygon{XYs: []plotter.XYs{slices.Concat(lows, highs)}, Color: s.Color.withAlpha(0x33)})
		line(values, 1.8)
		if len(values) <= 31 {
			dots()
		}
	case s.Style == Dashed:
		line(values, 2, 7, 4)
	case s.Style == Dotted:
		line(values, 2, 2, 3)
	default:
		line(values, 2.2)
	}
	return plotters
}
