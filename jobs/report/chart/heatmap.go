package chart

import (
	"html/template"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// HeatMap is a square table of multipliers, coloured on a log scale around 1.
type HeatMap struct {
	// Names are those of the rows, and also of the columns.
	Names                 []string
	RowTitle, ColumnTitle string
	// Value is 0 or more. A cell that has none is left blank.
	Value func(row, column int) (value float64, known bool)
}

// shades is Brewer's red-blue scheme, which is safe for colour-blind readers.
// It runs from ×0.1 to ×10.
type shades []Color

func redBlue() shades {
	return shades{0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582, 0xd6604d, 0xb2182b}
}

// at blends the two shades on either side of a level in [−1, 1].
func (s shades) at(level float64) (blend Color) {
	position := (level + 1) / 2 * float64(len(s)-1)
	below := min(int(position), len(s)-2)
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(uint8(s[below]>>shift)), float64(uint8(s[below+1]>>shift))
		blend |= Color(math.Round(from+(to-from)*(position-float64(below)))) << shift
	}
	return blend
}

// Colors implements palette.Palette.
func (s shades) Colors() (colors []color.Color) {
	for step := -100; step <= 100; step++ {
		colors = append(colors, s.at(float64(step)/100))
	}
	return colors
}

func level(multiplier float64) float64 { return min(max(math.Log10(multiplier), -1), 1) }

// levels is a HeatMap as a plotter.GridXYZ, whose rows count from the bottom.
type levels HeatMap

func (l levels) Dims() (columns, rows int) { return len(l.Names), len(l.Names) }
func (l levels) X(column int) float64      { return float64(column) }
func (l levels) Y(row int) float64         { return float64(row) }

func (l levels) Z(column, row int) float64 {
	if value, known := l.Value(len(l.Names)-1-row, column); known {
		return level(value)
	}
	return math.NaN()
}

// Legend implements [Chart].
func (c HeatMap) Legend() (keys []Key) {
	for _, multiplier := range []float64{0.1, 0.2, 0.5, 1, 2, 5, 10} {
		keys = append(keys, Key{"×" + compact(multiplier), redBlue().at(level(multiplier)), Block})
	}
	return keys
}

// SVG implements [Chart].
func (c HeatMap) SVG(width float64) template.HTML {
	const frame = 42 // margins, paddings and an axis title
	count := float64(len(c.Names))
	size := min(fontSize, 0.55*width/count)
	names, numbered := fitLabels(c.Names, 0.3*width, size)
	nameRoom := widest(names, size)
	cellWidth := min((width-frame-nameRoom)/count, 130)
	cellHeight := min(cellWidth, max(28, min(64, 330/count)))

	p := newPlot()
	cells := plotter.NewHeatMap(levels(c), redBlue())
	cells.Min, cells.Max = -1, 1
	p.Add(cells)
	c.addBorders(p)
	if cellWidth >= 24 {
		p.Add(c.numbers(min(14, cellWidth/2.8)))
	}
	nameRows(p, names, size)
	columns := slices.Clone(names)
	for i := range columns {
		if numbered {
			columns[i] = strconv.Itoa(i + 1)
		}
	}
	nameTicks(&p.X, columns, size)
	below := 1.2 * size
	if length := widest(columns, size); length > cellWidth-3 {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
		below = length
	}
	return render(p, math.Round(frame+nameRoom+count*cellWidth), math.Round(frame+below+count*cellHeight), c.ColumnTitle, c.RowTitle)
}

func (c HeatMap) addBorders(p *plot.Plot) {
	style, end := draw.LineStyle{Color: white, Width: 1.5}, float64(len(c.Names))-0.5
	for at := 0.5; at < end; at++ {
		p.Add(&plotter.Line{XYs: plotter.XYs{{X: at, Y: -0.5}, {X: at, Y: end}}, LineStyle: style},
			&plotter.Line{XYs: plotter.XYs{{X: -0.5, Y: at}, {X: end, Y: at}}, LineStyle: style})
	}
}

func (c HeatMap) numbers(size float64) *plotter.Labels {
	labels := &plotter.Labels{}
	labels.Offset.Y = 2
	for row := range c.Names {
		for column := range c.Names {
			value, known := c.Value(row, column)
			if !known {
				continue
			}
			shade, decimals := ink, 0
			if math.Abs(level(value)) > 0.8 {
				shade = white
			}
			if value < 0.995 {
				decimals = 2
			} else if value < 9.95 {
				decimals = 1
			}
			labels.XYs = append(labels.XYs, plotter.XY{X: float64(column), Y: float64(len(c.Names) - 1 - row)})
			labels.Labels = append(labels.Labels, strconv.FormatFloat(value, 'f', decimals, 64))
			labels.TextStyle = append(labels.TextStyle, lettering(shade, size, draw.XCenter, draw.YCenter))
		}
	}
	return labels
}
