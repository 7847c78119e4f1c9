package chart

import (
	"html/template"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bars is a chart with a row for each name, and in it a bar from each set.
type Bars struct {
	Names []string
	Sets  []BarSet
	// Format spells the value at the end of a bar.
	Format func(float64) string
}

// BarSet has a value, 0 or more, for each name.
type BarSet struct {
	// Name is its entry in the legend; empty for none.
	Name   string
	Color  Color
	Values []float64
}

// Legend implements [Chart].
func (c Bars) Legend() (keys []Key) {
	for _, set := range c.Sets {
		if set.Name != "" {
			keys = append(keys, Key{set.Name, set.Color, Block})
		}
	}
	return keys
}

// SVG implements [Chart].
func (c Bars) SVG(width float64) template.HTML {
	const gap, valueSize = 9, 11.5
	thickness := max(13.5, 22/float64(len(c.Sets)))
	p := newPlot()
	for i, set := range c.Sets {
		offset := vg.Length(thickness * (float64(len(c.Sets)-1)/2 - float64(i)))
		bars := &plotter.BarChart{Values: slices.Clone(set.Values), Width: vg.Length(thickness - 1), Color: set.Color, Offset: offset, Horizontal: true}
		slices.Reverse(bars.Values)
		labels := &plotter.Labels{Offset: vg.Point{X: 5, Y: offset + 2}}
		for row, value := range bars.Values {
			labels.XYs = append(labels.XYs, plotter.XY{X: value, Y: float64(row)})
			labels.Labels = append(labels.Labels, c.Format(value))
			labels.TextStyle = append(labels.TextStyle, lettering(muted, valueSize, draw.XLeft, draw.YCenter))
		}
		p.Add(bars, labels)
	}
	p.X.Tick.Marker, p.X.Padding = plot.ConstantTicks{}, 0
	p.X.Min, p.X.Max = 0, max(p.X.Max, 1e-9)
	names, _ := fitLabels(c.Names, min(0.5*width, 260), fontSize)
	nameRows(p, names, fontSize)
	return render(p, width, float64(len(c.Names))*(thickness*float64(len(c.Sets))+gap)+10, "", "")
}
