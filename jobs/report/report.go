// Package report turns a stored run into one HTML page that needs no network
// and no scripts.
//
// Each section has a function that picks its words, charts and tables from the
// result, or says why it cannot. page.html lays them out and escapes all text.
package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs/report/chart"
	"github.com/kindred/kindred/schemas"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// Write writes the report of a run. The nights are those published for its graph.
func Write(w io.Writer, record *schemas.Record, nights []store.Night) error {
	layout, err := template.New("page").Funcs(template.FuncMap{"prose": proseWriter()}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	r := &reporter{run: &record.Run, result: record.Result, nights: nights}
	return layout.Execute(w, r.page())
}

type page struct {
	Style          template.CSS
	Graph, Summary string
	Status         string
	// Alert is set for a run that is not complete.
	Alert    *alert
	Cards    []card
	Warnings []string
	Sections []section
}

type section struct {
	// ID is the anchor, and Short the title in the list of contents.
	ID, Short, Title string
	// Text is paragraphs on what the run found, and Gaps on what it could not.
	Text, Gaps []string
	Figures    []figure
	Tables     []table
	// Config is the run's YAML.
	Config string
}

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

func wideFigure(title, guide string, drawing chart.Chart) figure {
	f := figure{Guide: guide, Columns: 1}
	f.add(title, "", drawing)
	return f
}

// add draws a chart to fit one of the figure's columns. A phone shows two
// columns of a figure that has more, and one of any other.
func (f *figure) add(title, subtitle string, drawing chart.Chart) {
	const gutter = 14
	p := panel{Title: title, Subtitle: subtitle, SVG: drawing.SVG(float64(deskWidth/f.Columns - gutter))}
	if f.Columns%2 == 1 {
		p.Narrow = drawing.SVG(float64(phoneWidth / min(f.Columns, 2)))
	}
	if legend := drawing.Legend(); len(legend) > len(f.Legend) {
		f.Legend = legend
	}
	f.Panels = append(f.Panels, p)
}

type table struct {
	Title, Note string
	// Folded tables open on a click.
	Folded bool
	Head   []heading
	Rows   [][]string
}

// heading names a column. Its Kind is a CSS class.
type heading struct{ Name, Kind string }

func words(name string) heading   { return heading{name, "words"} }
func numbers(name string) heading { return heading{name, "numbers"} }

// remarks heads a last column, which drops below the others on a phone.
func remarks(name string) heading { return heading{name, "remarks"} }

func (t *table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// reporter holds what the sections draw on.
type reporter struct {
	run    *schemas.Run
	result *schemas.Result
	nights []store.Night
}

func (r *reporter) page() page {
	p := page{Style: template.CSS(pageStyle), Graph: visible(r.run.Graph), Summary: r.summary(), Status: string(r.run.Status), Alert: r.alert()}
	if r.run.Published {
		p.Status = "published"
	}
	if r.result != nil {
		p.Cards = []card{r.homophilyCard(), r.changeCard(), r.attachmentCard()}
		for _, warning := range r.result.Warnings {
			p.Warnings = append(p.Warnings, visible(warning))
		}
		p.Sections = []section{
			r.history(), r.mixing(), r.groups(), r.degrees(), r.attachment(), r.backtest(), r.published(), r.input(), r.checks(),
		}
	}
	p.Sections = append(p.Sections, r.about())
	return p
}

// mostGroups is how many groups a chart shows.
const mostGroups = 20

// byDegree lists the groups' places in the result, from the most degree down.
// Every list of groups in a result is in the same order.
func (r *reporter) byDegree() []int {
	groups := r.result.Groups
	order := make([]int, len(groups))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(k, l int) int { return cmp.Compare(groups[l].Degree, groups[k].Degree) })
	return order
}

// charted lists the largest groups that have an edge, with their names and, if
// that leaves any out, a sentence to say so.
func (r *reporter) charted() (order []int, names []string, note string) {
	order = slices.DeleteFunc(r.byDegree(), func(k int) bool { return r.result.Groups[k].Degree == 0 })
	if len(order) > mostGroups {
		note = fmt.Sprintf(" Only the %d largest of %s, by degree, are drawn.", mostGroups, counted(len(order), "group"))
		order = order[:mostGroups]
	}
	for _, k := range order {
		names = append(names, visible(r.result.Groups[k].Name))
	}
	return order, names, note
}

// notRun says why a step left no result.
func (r *reporter) notRun(step string) string {
	selected := strings.Split(r.run.Selected, ",")
	needsTimes := step == "historical" || step == "changepoints"
	switch {
	case r.run.Selected != "" && !slices.Contains(selected, step) && !slices.Contains(selected, "tuning"):
		return fmt.Sprintf("This needs the %s step, which --select %s left out.", step, r.run.Selected)
	case needsTimes && r.result.Input.NewestEdge == "" && r.result.Input.Edges > 0:
		return "The edges have no times. To see this, name a time column with --time or in edges.time."
	case r.result.Input.Edges == 0:
		return noEdges
	}
	return fmt.Sprintf("The run ended before the %s step.", step)
}

const noEdges = "The graph has no edges."
