package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"gonum.org/v1/plot"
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
	return text.Style{Color: color, Font: sans(size), XAlign: x, YAlign: y, Handler: anyScript{text.Plain{Fonts: font.DefaultCache}}}
}

// anyScript is gonum's plain text, aligned by [textWidth].
type anyScript struct{ text.Plain }

func (h anyScript) Box(label string, face font.Font) (width, height, depth vg.Length) {
	_, height, depth = h.Plain.Box("", face)
	return vg.Length(textWidth(label, face.Size.Points())), height, depth
}

func (h anyScript) Draw(c vg.Canvas, label string, style text.Style, at vg.Point) {
	shift := float64(style.XAlign) * textWidth(label, style.Font.Size.Points())
	sin, cos := math.Sincos(style.Rotation)
	style.XAlign = text.XLeft
	h.Plain.Draw(c, label, style, at.Add(vg.Point{X: vg.Length(shift * cos), Y: vg.Length(shift * sin)}))
}

// textWidth measures the scripts that gonum's font covers. The browser picks a
// font for the others, so they get a generous guess.
func textWidth(label string, size float64) (width float64) {
	face := font.DefaultCache.Lookup(sans(size), vg.Length(size))
	for letters := uniseg.NewGraphemes(label); letters.Next(); {
		first := letters.Runes()[0]
		switch glyph, _ := face.Face.GlyphIndex(nil, first); {
		case glyph != 0 && letters.Width() == 1:
			width += face.Width(string(first)).Points()
		case unicode.Is(unicode.So, first):
			width += 1.3 * size
		case letters.Width() > 1:
			width += 1.03 * size
		default:
			width += 0.7 * size
		}
	}
	return width
}

func widest(labels []string, size float64) (width float64) {
	for _, label := range labels {
		width = max(width, textWidth(label, size))
	}
	return width
}

// fitLabels cuts the middle out of labels that are wider than room. As two
// might then look alike, it also numbers them all from 1.
func fitLabels(labels []string, room, size float64) (fitted []string, numbered bool) {
	if widest(labels, size) <= room {
		return labels, false
	}
	fitted = make([]string, len(labels))
	for i, label := range labels {
		number := fmt.Sprintf("%d. ", i+1)
		fitted[i] = number + shorten(label, room-textWidth(number, size), size)
	}
	return fitted, true
}

func shorten(label string, room, size float64) string {
	if textWidth(label, size) <= room {
		return label
	}
	var letters []string
	for each := uniseg.NewGraphemes(label); each.Next(); {
		letters = append(letters, each.Str())
	}
	short := "…"
	for kept := 1; kept < len(letters); kept++ {
		tail := kept / 3
		longer := strings.Join(slices.Concat(letters[:kept-tail], []string{"…"}, letters[len(letters)-tail:]), "")
		if textWidth(longer, size) > room {
			break
		}
		short = longer
	}
	return short
}

// nameTicks puts the labels at 0, 1, 2 and so on.
func nameTicks(axis *plot.Axis, labels []string, size float64) {
	ticks := make(plot.ConstantTicks, len(labels))
	for i, label := range labels {
		ticks[i] = plot.Tick{Value: float64(i), Label: label}
	}
	axis.Tick.Marker, axis.Min, axis.Max = ticks, -0.5, float64(len(labels))-0.5
	axis.Tick.Label.Color, axis.Tick.Label.Font = ink, sans(size)
}

// nameRows lists the labels down the left side, from the top.
func nameRows(p *plot.Plot, labels []string, size float64) {
	upwards := slices.Clone(labels)
	slices.Reverse(upwards)
	nameTicks(&p.Y, upwards, size)
}
