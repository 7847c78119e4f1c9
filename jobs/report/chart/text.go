package chart

import (
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

const fontSize = 12.5

// sans has the same letter widths as Arial and Helvetica.
func sans(size float64) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: vg.Length(size)}
}

func lettering(color Color, size float64, x text.XAlignment, y text.YAlignment) text.Style {
	return text.Style{Color: color, Font: sans(size), XAlign: x, YAlign: y, Handler: text.Plain{Fonts: font.DefaultCache}}
}

func textWidth(label string, size float64) float64 {
	face := font.DefaultCache.Lookup(sans(size), vg.Length(size))
	return face.Width(label).Points()
}
