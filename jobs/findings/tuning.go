package findings

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// HowToApply says what the tuning tables are for.
const HowToApply = "A recommender multiplies each candidate's score by the multiplier for the viewer's " +
	"and the candidate's groups, and by the weight for the candidate's number of links. If it shows only the highest scores, it first divides each " +
	"by a uniform random number; without that, mild multipliers shut other groups out. It applies one grouping's tables, never the product of several."

func (g Grouping) isTuned() bool {
	groups := len(g.Result.Groups)
	return g.Result.Tuning != nil && groups > 0 && len(g.Result.Tuning.Pairs) == groups*groups
}

func (g Grouping) multiplier(k, l int) float64 {
	return g.Result.Tuning.Pairs[k*len(g.Result.Groups)+l].Multiplier
}

func (s *Subject) recommendation() Answer {
	a := Answer{Topic: OfRecommender, Question: "What will the recommender be told?"}
	weights := DegreeAdvice(s.Whole.Result.Tuning)
	switch {
	case len(s.Groupings) > 0 && s.Groupings[0].isTuned():
		a.Verdict, a.Evidence = s.Groupings[0].Understood().Advice()
	case weights != "":
		a.Verdict = "Only to weigh popularity"
	}
	a.Evidence = append(a.Evidence, weights)
	if a.Verdict != "" && s.Whole.Run.Status == schemas.Rejected {
		a.Verdict = "Nothing new, unless this run is accepted; then " + strings.ToLower(a.Verdict[:1]) + a.Verdict[1:]
	}
	return a
}

// Advice describes a grouping's multipliers by the mean over its members' links.
func (g Grouping) Advice() (verdict string, evidence []string) {
	const negligible = 0.05
	tuning := g.Result.Tuning
	if !g.isTuned() {
		if tuning != nil {
			evidence = []string{g.sentence("there are no multipliers: %s.", tuning.Theta.Reason)}
		}
		return "", evidence
	}
	// Each is a geometric mean over viewers and candidates, weighted by their groups' degrees.
	var own, others weightedMean
	for k, viewers := range g.Result.Groups {
		for l, candidates := range g.Result.Groups {
			if k == l {
				own.add(math.Log(g.multiplier(k, l)), float64(viewers.Degree))
			} else {
				others.add(math.Log(g.multiplier(k, l)), float64(viewers.Degree)*float64(candidates.Degree))
			}
		}
	}
	switch gap := own.mean() - others.mean(); {
	case gap > negligible:
		verdict = "To favour the viewer's own " + g.Name
	case gap < -negligible:
		verdict = "To favour candidates outside the viewer's " + g.Name
	default:
		verdict = "To treat the groups about alike"
	}
	noun := "link"
	if g.isTunedOnRows() {
		noun = "row"
	}
	evidence = []string{g.sentence("scores are typically multiplied by %s inside a group and by %s across (affinity %v, fitted to %s).",
		factor(math.Exp(own.mean())), factor(math.Exp(others.mean())), tuning.Affinity, Counted(tuning.Edges, noun))}
	if g.isTunedOnRows() {
		evidence = append(evidence, "This run did not count distinct pairs, so those rows may be a few pairs' work. Make a new run before you apply them.")
	}
	if tuning.Clipped > 0 {
		evidence = append(evidence, fmt.Sprintf("The limits in tuning.bounds held back %s.", Counted(tuning.Clipped, "value")))
	}
	return verdict, evidence
}

type weightedMean struct{ sum, weights float64 }

func (m *weightedMean) add(value, weight float64) {
	m.sum, m.weights = m.sum+value*weight, m.weights+weight
}

func (m *weightedMean) mean() float64 { return m.sum / max(m.weights, 1) }

// Multipliers gives those between the largest groups.
func (g Grouping) Multipliers() Table {
	if !g.isTuned() {
		return Table{}
	}
	return g.matrix("Rows are viewers, and columns candidates. Thin evidence gives a multiplier near the typical one.", func(k, l int) Cell {
		return Cell{Text: times(g.multiplier(k, l))}
	})
}

// DegreeAdvice compares the weights of the most and the least linked, if there are any.
func DegreeAdvice(tuning *schemas.Tuning) string {
	if tuning == nil || tuning.Alpha == nil || len(tuning.Degrees) < 2 {
		return ""
	}
	least, most := tuning.Degrees[0], tuning.Degrees[len(tuning.Degrees)-1]
	if !slices.ContainsFunc(tuning.Degrees, func(bin kpa.TuningDegree) bool { return bin.Weight != least.Weight }) {
		return ""
	}
	return fmt.Sprintf("Candidates with %s links are weighted %s times as much as the least linked.", degreeRange(most), factor(most.Weight/least.Weight))
}

// DegreeWeights has a row for each range of degrees, unless every weight is 1.
func DegreeWeights(tuning *schemas.Tuning) Table {
	t := Table{Title: "Weights by number of links", Head: []string{"Links", "Weight"}, Note: "They take out part of the pull of popularity, as tuning.strength sets."}
	if tuning != nil && tuning.Alpha != nil {
		for _, bin := range tuning.Degrees {
			t.Add(degreeRange(bin), Plain(times(bin.Weight))...)
		}
	}
	return t
}

func degreeRange(bin kpa.TuningDegree) string {
	switch from := Count(bin.DegreeFrom); {
	case bin.DegreeTo == nil:
		return from + " or more"
	case *bin.DegreeTo-1 > bin.DegreeFrom:
		return from + " to " + Count(*bin.DegreeTo-1)
	default:
		return from
	}
}
