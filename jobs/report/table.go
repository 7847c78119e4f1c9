package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"

	"github.com/kindred/kindred/jobs/findings"
)

type table struct {
	// Class is figures, matrix or words, which a phone lays out differently.
	Class, Note string
	Head        []string
	Rows        [][]cell
}

// cell has CSS for its background, and for a bar or an interval under its text.
type cell struct {
	Text, Detail        string
	Shade, Bar, Whisker template.CSS
}

// newTable is nil for one without rows. All its intervals share one scale.
func newTable(source findings.Table) *table {
	if len(source.Rows) == 0 {
		return nil
	}
	var low, high float64
	for _, row := range source.Rows {
		for _, c := range row {
			if e := c.Effect; e != nil && e.Value != nil {
				low, high = min(low, *cmp.Or(e.Low, e.Value)), max(high, *cmp.Or(e.High, e.Value))
			}
		}
	}
	place := func(value float64) float64 { return 4 + 92*(value-low)/max(high-low, 1e-9) }
	t := &table{Class: "figures", Head: source.Head, Note: source.Note}
	for _, row := range source.Rows {
		var cells []cell
		for _, c := range row {
			drawn := cell{Text: c.Text, Detail: c.Detail}
			switch e := c.Effect; {
			case c.Share != nil:
				drawn.Bar = template.CSS(fmt.Sprintf("--to:%.1f%%", 100**c.Share))
			case c.Ratio != nil:
				drawn.Shade = shade(*c.Ratio)
			case e != nil && e.Value != nil:
				drawn.Whisker = template.CSS(fmt.Sprintf("--none:%.1f%%;--from:%.1f%%;--at:%.1f%%;--to:%.1f%%",
					place(0), place(*cmp.Or(e.Low, e.Value)), place(*e.Value), place(*cmp.Or(e.High, e.Value))))
			}
			cells = append(cells, drawn)
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

func tableOfClass(class string, source findings.Table) *table {
	t := newTable(source)
	if t != nil {
		t.Class = class
	}
	return t
}

// shade runs from blue at ×0.1 to orange at ×10, and stays light enough for dark text.
func shade(ratio float64) template.CSS {
	level, colour := min(max(math.Log10(ratio), -1), 1), "213,94,0"
	if level < 0 {
		colour = "0,114,178"
	}
	return template.CSS(fmt.Sprintf("background:rgba(%s,%.2f)", colour, 0.55*math.Abs(level)))
}
