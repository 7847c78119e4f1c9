package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

type alert struct {
	Title string
	Lines []string
}

// card answers one of the questions that the report opens with.
type card struct {
	Question string
	// Figure is the answer at a glance, if there is one, and Unit says what it is.
	Figure, Unit string
	Finding      string
	// Section is the ID of the section with the evidence.
	Section string
}

func (r *reporter) summary() string {
	var parts []string
	if r.run.AsOf != nil {
		parts = append(parts, "As of "+*r.run.AsOf)
	}
	if r.result != nil {
		edge := "edge"
		if r.result.Input.Directed {
			edge = "directed edge"
		}
		parts = append(parts, counted(r.result.Input.Edges, edge), counted(r.result.Input.Nodes, "node"), counted(len(r.result.Groups), "group"))
	}
	return strings.Join(parts, " · ")
}

func (r *reporter) alert() *alert {
	var a alert
	switch r.run.Status {
	case schemas.Complete:
		return nil
	case schemas.Rejected:
		a.Title = "A data check rejected this run. Treat its figures with care."
		if r.run.Published {
			a.Title = "A data check rejected this run, and it was then published with --accept."
		}
	case schemas.Running:
		a.Title = "This run has not finished."
	case schemas.Interrupted:
		a.Title = "This run was interrupted."
	default:
		a.Title = "This run failed."
	}
	for line := range strings.Lines(r.run.Reason) {
		a.Lines = append(a.Lines, visible(strings.TrimSpace(line)))
	}
	return &a
}

func (r *reporter) homophilyCard() card {
	c := card{Question: "Do members keep to their group?", Section: "mixing", Finding: cmp.Or(findings.Homophily(r.result), r.notRun("snapshot"))}
	if theta, _ := findings.Theta(r.result); theta.Value != nil {
		c.Figure, c.Unit = "θ = "+decimal(theta.Value), "95% interval "+interval(theta)
	}
	return c
}

func (r *reporter) changeCard() card {
	c := card{Question: "Has that changed?", Section: "history", Finding: findings.Change(r.result)}
	switch change := findings.LatestChange(r.result); {
	case change != nil:
		c.Figure, c.Unit = fmt.Sprintf("%.2f → %.2f", *change.ThetaBefore, *change.ThetaAfter), "θ before and after"
	case c.Finding != "":
		c.Figure, c.Unit = "Not clearly", "no change point accepted"
	default:
		c.Finding = r.noChangePoints()
	}
	return c
}

// noChangePoints says why no change could be looked for; empty if one was.
func (r *reporter) noChangePoints() string {
	switch points := r.result.ChangePoint; {
	case points == nil:
		return r.notRun("changepoints")
	case points.Status == kpa.Undefined:
		return fmt.Sprintf("A change cannot be looked for: %s.", points.Reason)
	}
	return ""
}

func (r *reporter) attachmentCard() card {
	c := card{Question: "Do the popular get more popular?", Section: "attachment", Finding: cmp.Or(findings.Attachment(r.result), r.notRun("attachment"))}
	if alpha := findings.Alpha(r.result); alpha != nil {
		c.Figure, c.Unit = fmt.Sprintf("×%.2f", math.Exp2(*alpha.Value)), "new links for twice the degree"
	}
	return c
}
