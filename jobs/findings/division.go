package findings

import (
	"fmt"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Theta is a run's θ over all its scored edges: the historical one if it has a
// value. Its status is empty if no step estimated θ.
func Theta(result *schemas.Result) kpa.Estimate {
	switch historical, snapshot := result.Historical, result.Snapshot; {
	case historical != nil && (historical.Theta.Value != nil || snapshot == nil):
		return historical.Theta
	case snapshot != nil:
		return snapshot.Theta
	}
	return kpa.Estimate{}
}

// The verdicts that say nothing of an attribute.
const (
	unknown    = "Unknown"
	tooFew     = "Too few links to say"
	notClearly = "Not clearly"
	notAtAll   = "Not at all"
)

func (g Grouping) strength() string {
	switch theta := g.now().Theta; {
	case theta.Value == nil:
		return unknown
	case g.distinctPairs() < fewestLinks:
		return tooFew
	case *theta.Value == 1 && theta.Low != nil && *theta.Low >= 0.9:
		return notAtAll
	case theta.High == nil || *theta.High >= 1:
		return notClearly
	case *theta.Value >= 0.8:
		return "Mildly"
	case *theta.Value >= 0.4:
		return "Moderately"
	}
	return "Strongly"
}

func (s *Subject) division() Answer {
	a := Answer{Topic: OfGroupings, Question: "How divided is the graph now?"}
	if len(s.Groupings) == 0 {
		a.Verdict, a.Evidence = unknown, []string{"That cannot be measured without labels: give each node's group with --nodes or nodes.from."}
		return a
	}
	lead := s.Groupings[0]
	if lead.now().Theta.Status == "" {
		return Answer{}
	}
	switch a.Verdict = lead.strength(); a.Verdict {
	case unknown, tooFew, notClearly, notAtAll:
	default:
		if lead.Run.Grouping != "" {
			a.Verdict += ", by " + lead.Name
		}
	}
	for _, g := range s.leading() {
		evidence := g.crossing()
		if s.onlyLooksDivided(g) {
			evidence += " It has no clear pull of its own."
		}
		a.Evidence = append(a.Evidence, evidence)
	}
	a.Evidence = append(a.Evidence, lead.pairsBehindRows(), lead.firstLinks(), lead.endings())
	return a
}

// crossing sets the share of links that cross groups beside that of chance, which is the share over θ.
func (g Grouping) crossing() string {
	const clearlyNegative = -0.05
	now, snapshot := g.now(), g.Result.Snapshot
	theta := now.Theta.Value
	if theta == nil {
		return g.sentence("it cannot be measured: %s.", now.Theta.Reason)
	}
	links := Counted(now.Edges, g.edgeNoun())
	if now.isLatest {
		links += " since " + momentName(now.From)
	}
	var chance string
	switch {
	case *theta == 1 && snapshot != nil && snapshot.Assortativity != nil && *snapshot.Assortativity < clearlyNegative:
		chance = ", more than if groups did not matter"
	case *theta == 1:
		chance = ", as many as if groups did not matter"
	case *theta > 0:
		chance = fmt.Sprintf(", against about %.0f%% if groups did not matter", 100*now.cross / *theta)
	}
	return g.sentence("%s of the %s cross groups%s.", now.percent(), links, chance)
}

// Overview has a row for each grouping.
func (s *Subject) Overview() Table {
	t := Table{
		Head: []string{"Grouping", "Links that cross now", "θ now"},
		Note: "Homophily is the habit of linking inside one's own group. θ is how often links cross groups, as a part of how often they " +
			"would if groups did not matter: 1 is no homophily, and 0 is groups fully apart.",
	}
	hasModel := len(s.terms()) > 0
	if hasModel {
		t.Head = append(t.Head, "Apparent pull", "Direct pull")
		t.Note += " A pull is how much likelier a link is between two members who share the attribute. " +
			"The apparent one allows only for popularity; the direct one also for the other attributes and for mutual friends."
	}
	for _, g := range s.Groupings {
		now := g.now()
		if now.Theta.Status == "" && !hasModel {
			continue
		}
		cells := []Cell{now.cell(), estimateCell(now.Theta)}
		if term := s.termOf(g); hasModel {
			cells = append(cells, effectCell(term.Apparent, 1), effectCell(&term.Coefficient, 1))
		}
		t.Add(g.Name, cells...)
	}
	return t
}
