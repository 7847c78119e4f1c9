package report

import (
	"html/template"
	"regexp"
	"slices"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/jobs/report/chart"
)

// block is a part of a section. What it has is shown in this order, and one with
// only a title is left out.
type block struct {
	Title string
	// Folded blocks open on a click.
	Folded bool
	Text   []string
	Figure *figure
	Table  *table
	// Notes are in small print, and Code keeps its lines.
	Notes  []string
	Code   string
	Blocks []block
}

// HasContent is also for the template.
func (b block) HasContent() bool {
	return slices.ContainsFunc(slices.Concat(b.Text, b.Notes), func(text string) bool { return text != "" }) ||
		b.Figure != nil || b.Table != nil || b.Code != "" || slices.ContainsFunc(b.Blocks, block.HasContent)
}

func folded(t findings.Table) block { return block{Title: t.Title, Folded: true, Table: newTable(t)} }

// figure is one or more charts that are read in the same way.
type figure struct {
	Guide   string
	Legend  []chart.Key
	Columns int
	Panels  []panel
}

type panel struct {
	Title, Subtitle string
	SVG             template.HTML
	// Narrow stands in for SVG on a phone, where a wide drawing's text would
	// shrink too far.
	Narrow template.HTML
}

// The widths of the page's text, in CSS pixels.
const (
	deskWidth  = 840
	phoneWidth = 350
)

func wideFigure(guide string, drawing chart.XY) *figure {
	f := &figure{Guide: guide, Columns: 1}
	f.add("", "", drawing)
	return f
}

// add draws a chart to fit one of the figure's one or two columns. A phone shows one.
func (f *figure) add(title, subtitle string, drawing chart.XY) {
	const gutter = 14
	p := panel{Title: title, Subtitle: subtitle, SVG: drawing.SVG(float64(deskWidth/f.Columns - gutter))}
	if f.Columns == 1 {
		p.Narrow = drawing.SVG(phoneWidth)
	}
	if legend := drawing.Legend(); len(legend) > len(f.Legend) {
		f.Legend = legend
	}
	f.Panels = append(f.Panels, p)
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

var (
	label    = regexp.MustCompile(`&#34;.*?&#34;`)
	unbroken = regexp.MustCompile(`\d{4}-\d\d-\d\d|--[a-z-]{2,20}|[θαp] = [-\d.]{1,9}`)
)

// prose escapes a sentence. It keeps each date, flag and formula on one line, and a
// quoted label from reordering its neighbours, whichever way its script runs.
func prose(text string) template.HTML {
	isolated := label.ReplaceAllString(template.HTMLEscapeString(text), `<bdi>$0</bdi>`)
	return template.HTML(unbroken.ReplaceAllString(isolated, `<span class="unbroken">$0</span>`))
}
