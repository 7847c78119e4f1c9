// Package report turns a stored run into one HTML page that needs no network
// and no scripts.
//
// Its words and tables come from package findings. Each section has a function that
// picks them and adds charts. page.html lays them out and escapes all text.
package report

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/schemas"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// Write writes the report of one run of a set. Nights are the published ones, by graph.
func Write(w io.Writer, set schemas.Set, named *schemas.Record, nights map[string][]store.Night) error {
	layout, err := template.New("page").Funcs(template.FuncMap{"prose": prose}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	r := &reporter{named: named, nights: nights}
	if named.Result != nil {
		r.Subject = findings.About(set, named)
	}
	return layout.Execute(w, r.page())
}

// reporter holds what the sections draw on. A run without results has no Subject.
type reporter struct {
	*findings.Subject
	named  *schemas.Record
	nights map[string][]store.Night
}

type page struct {
	Style                  template.CSS
	Graph, Summary, Status string
	// Alert is set for a run that is not complete, or was rejected first.
	Alert              *alert
	Coverage, Warnings []string
	Answers            []answer
	Sections           []section
}

type alert struct {
	Title string
	Lines []string
}

// answer links to the section with its evidence, if there is one.
type answer struct {
	findings.Answer
	HasSection bool
}

type section struct {
	Topic findings.Topic
	Title string
	// Kind marks a section that shows something other than what was observed.
	Kind   string
	Blocks []block
}

func (r *reporter) page() page {
	run := &r.named.Run
	p := page{Style: template.CSS(pageStyle), Graph: findings.Visible(run.Graph), Summary: r.summary(), Status: string(run.Status), Alert: r.alert()}
	if run.Published {
		p.Status = "published"
	}
	if r.Subject == nil {
		p.Sections = []section{r.about()}
		return p
	}
	p.Sections = slices.DeleteFunc(
		[]section{r.overview(), r.history(), r.slices(), r.groups(), r.reasons(), r.recommender(), r.backtest(), r.forecast(), r.about()},
		func(s section) bool { return !slices.ContainsFunc(s.Blocks, block.HasContent) })
	for _, a := range r.Answers() {
		p.Answers = append(p.Answers, answer{a, slices.ContainsFunc(p.Sections, func(s section) bool { return s.Topic == a.Topic })})
	}
	p.Coverage = r.Coverage()
	for _, warning := range r.Warnings() {
		p.Warnings = append(p.Warnings, withoutFolders(warning))
	}
	return p
}

func (r *reporter) summary() string {
	var parts []string
	if asOf := r.named.Run.AsOf; asOf != nil {
		parts = append(parts, "As of "+*asOf)
	}
	if result := r.named.Result; result != nil {
		edge := "edge"
		if result.Input.Directed {
			edge = "directed edge"
		}
		parts = append(parts, findings.Counted(result.Input.Edges, edge), findings.Counted(result.Input.Nodes, "linked member"))
		if !r.named.LacksLabels() {
			parts = append(parts, findings.Counted(len(result.Groups), "group"))
		} else if len(r.Groupings) > 0 {
			parts = append(parts, findings.Counted(len(r.Groupings), "grouping"))
		}
	}
	return strings.Join(parts, " · ")
}

func (r *reporter) alert() *alert {
	var a alert
	switch run := &r.named.Run; run.Status {
	case schemas.Complete:
		// Only a run that was accepted keeps a reason.
		if run.Reason == "" {
			return nil
		}
		a.Title = "A data check rejected this run, and it was then published with --accept."
	case schemas.Rejected:
		a.Title = "A data check rejected this run. Treat its figures with care."
	case schemas.Running:
		a.Title = "This run has not finished."
	case schemas.Interrupted:
		a.Title = "This run was interrupted."
	default:
		a.Title = "This run failed."
	}
	for line := range strings.Lines(r.named.Run.Reason) {
		a.Lines = append(a.Lines, findings.Visible(withoutFolders(strings.TrimSpace(line))))
	}
	return &a
}

// byGrouping shows the blocks of the first grouping, and folds those of the others.
func (r *reporter) byGrouping(blocksOf func(findings.Grouping) []block) (blocks []block) {
	for i, g := range r.Groupings {
		b := block{Blocks: blocksOf(g.Understood()), Folded: i > 0}
		if g.Run.Grouping != "" {
			b.Title = "By " + g.Name
		}
		blocks = append(blocks, b)
	}
	return blocks
}
