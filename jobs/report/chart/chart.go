// Package chart draws the report's charts with gonum/plot, as SVG
// to set inside an HTML page. A label may hold any printable text, and a point
// that its axes cannot place is left out.
package chart

import (
	"fmt"
	"html/template"
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Key is one entry of a legend.
type Key struct {
	Name  string
	Color Color
	Style Style
}

// Color is written as in CSS: 0xRRGGBB.
type Color uint32

// The colours of data, from Okabe and Ito's set for colour-blind readers.
const (
	Blue   Color = 0x0072b2
	Orange Color = 0xd55e00
	Green  Color = 0x009e73
	Purple Color = 0xcc79a7
	Sky    Color = 0x56b4e9
	Grey   Color = 0x8b949e
)

const (
	faint Color = 0xe6e9ed
	muted Color = 0x57606a
)

// RGBA implements color.Color.
func (c Color) RGBA() (r, g, b, a uint32) { return c.withAlpha(0xff).RGBA() }

func (c Color) withAlpha(alpha uint8) color.NRGBA {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: alpha}
}

// Hex spells the colour as #rrggbb.
func (c Color) Hex() string { return fmt.Sprintf("#%06x", uint32(c)) }

// newPlot returns a plot with no axis lines or tick marks.
func newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Width, axis.Tick.Length, axis.Padding = 0, 0, 5
		axis.Tick.Label = lettering(muted, fontSize, axis.Tick.Label.XAlign, axis.Tick.Label.YAlign)
	}
	return p
}

// render sets the axis titles itself, as gonum misjudges their place on a log
// scale and squeezes the plot to make room.
func render(p *plot.Plot, width, height float64, xTitle, yTitle string) template.HTML {
	const margin, titleRoom = 4, 20
	canvas := vgsvg.New(vg.Length(width), vg.Length(height))
	whole := draw.Crop(draw.New(canvas), margin, -margin, margin, -margin)
	inner := whole
	if xTitle != "" {
		inner.Min.Y += titleRoom
	}
	if yTitle != "" {
		inner.Min.X += titleRoom
	}
	p.Draw(inner)
	data, title := p.DataCanvas(inner), lettering(muted, fontSize, draw.XCenter, draw.YCenter)
	whole.FillText(title, vg.Point{X: data.Center().X, Y: whole.Min.Y + fontSize*0.7}, xTitle)
	title.Rotation = math.Pi / 2
	whole.FillText(title, vg.Point{X: whole.Min.X + fontSize*0.3, Y: data.Center().Y}, yTitle)

	var document strings.Builder
	_, _ = canvas.WriteTo(&document) // A strings.Builder never fails.

	// The page sizes the chart and names its font. The canvas has escaped all text.
	_, drawing, _ := strings.Cut(document.String(), "<g ")
	drawing = strings.ReplaceAll(drawing, "\n\t"+`style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`, ` style="`)
	return template.HTML(fmt.Sprintf(`<svg viewBox="0 0 %.0f %.0f" style="max-width:%.0fpx"><g %s`, width, height, 1.15*width, drawing))
}
