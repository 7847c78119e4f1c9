package kpa

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kindred/kindred/internal/bulk"
)

// ChangePoints holds the best single split of the history, accepted or not,
// and the changes that were accepted.
type ChangePoints struct {
	Split
	// Changes are the accepted splits in time order, and Segments the
	// stretches around them: one more than there are changes, or none without
	// a scored edge. A change's two θ are those of the segments beside it.
	Changes  []Split   `json:"changes"`
	Segments []Segment `json:"segments"`
}

// Split is a boundary between two timestamps at which θ may have changed. Its
// numbers are nil if its status is Undefined.
type Split struct {
	// EdgesBefore counts the scored edges before it.
	EdgesBefore *int64 `json:"edges_before"`
	// Time is that of the first edge after it.
	Time            Moment   `json:"time"`
	ThetaBefore     *float64 `json:"theta_before"`
	ThetaAfter      *float64 `json:"theta_after"`
	LikelihoodRatio *float64 `json:"likelihood_ratio"`
	PValue          *float64 `json:"p_value"`
	Accepted        bool     `json:"accepted"`
	Status          Status   `json:"status"`
	Reason          string   `json:"reason,omitempty"`
}

// Segment is a stretch between accepted changes.
type Segment struct {
	Span
	// Shares are the groups' shares of the segment's edge ends.
	Shares []GroupShare `json:"shares"`
}

// GroupShare is one group's part of a whole.
type GroupShare struct {
	Name  string  `json:"name"`
	Share float64 `json:"share"`
}

// A split is accepted as a change if it is both significant and large.
const (
	changeLevel    = 0.01
	smallestChange = 0.02
	mostChanges    = 5
)

// ChangePoints finds where θ changed (section 5 of Tian et al.). A split leaves
// at least minEdges scored edges on each side; of T scored edges, 0 means
// min(T/10, max(1000, T/1000)).
func (h *History) ChangePoints(minEdges int64) ChangePoints {
	scored := h.end().edges
	if minEdges <= 0 {
		minEdges = min((scored+9)/10, max(1000, (scored+999)/1000))
	}
	finder := changeFinder{h, h.newReplays(), minEdges}
	best := finder.test(h.start(), h.end())
	points := ChangePoints{Split: best.Split, Changes: []Split{}, Segments: []Segment{}}
	if scored == 0 {
		return points
	}
	from := h.start()
	for _, change := range finder.changes(best) {
		points.Changes = append(points.Changes, change.Split)
		points.Segments = append(points.Segments, finder.replays[0].segment(from, change.at))
		from = change.at
	}
	points.Segments = append(points.Segments, finder.replays[0].segment(from, h.end()))
	for i := range points.Changes {
		points.Changes[i].ThetaBefore = new(*points.Segments[i].Theta.Value)
		points.Changes[i].ThetaAfter = new(*points.Segments[i+1].Theta.Value)
	}
	return points
}

type changeFinder struct {
	*History
	replays  []*replay
	minEdges int64
}

// testedSplit is the best split, at, of the stretch between from and to.
type testedSplit struct {
	Split
	from, at, to boundary
}

func byStrength(a, b testedSplit) int { return cmp.Compare(*a.LikelihoodRatio, *b.LikelihoodRatio) }

// changes splits again on both sides of each accepted split, and returns the
// accepted ones in time order. The latest change matters most, so it is found
// first, whatever the cap; the places left go to the strongest.
func (f changeFinder) changes(best testedSplit) []testedSplit {
	var changes []testedSplit
	for split := best; split.Accepted; split = f.test(split.at, split.to) {
		changes = append(changes, split)
	}
	for len(changes) > mostChanges {
		weakest := slices.MinFunc(changes[1:len(changes)-1], byStrength)
		changes = slices.DeleteFunc(changes, func(change testedSplit) bool { return change.at == weakest.at })
	}

	var waiting []testedSplit
	look := func(from, to boundary) {
		if len(changes) < mostChanges {
			if split := f.test(from, to); split.Accepted {
				waiting = append(waiting, split)
			}
		}
	}
	for _, change := range changes {
		look(change.from, change.at)
	}
	for len(waiting) > 0 && len(changes) < mostChanges {
		slices.SortStableFunc(waiting, byStrength)
		strongest := waiting[len(waiting)-1]
		changes, waiting = append(changes, strongest), waiting[:len(waiting)-1]
		look(strongest.from, strongest.at)
		look(strongest.at, strongest.to)
	}
	slices.SortFunc(changes, func(a, b testedSplit) int { return cmp.Compare(a.at.row, b.at.row) })
	return changes
}

// test finds the best split of a stretch and judges it. Only that of the whole
// history is reported if it is not significant, so only there is it sought.
func (f changeFinder) test(from, to boundary) testedSplit {
	if reason := f.whyUndefined(); reason != "" {
		return testedSplit{Split: Split{Status: Undefined, Reason: reason}}
	}
	edges := to.edges - from.edges
	first, last := f.atLeast(from.edges+min(f.minEdges, edges)), f.atMost(to.edges-f.minEdges)
	if first.row > last.row {
		reason := fmt.Sprintf("no boundary between two times has %d or more edges on each side", f.minEdges)
		return testedSplit{Split: Split{Status: Undefined, Reason: reason}}
	}
	trimmed, floor := float64(f.minEdges)/float64(edges), 0.0
	if edges < f.end().edges {
		floor = insignificantRatio(trimmed) / 2
	}
	best, theta := bestSplit(f.replays, from, to, first, last, floor)
	ratio, pValue := 2*best.gain, 1.0
	if best.gain > floor {
		pValue = splitPValue(ratio/f.timeDispersion(from, to, theta), trimmed)
	}
	split := Split{
		EdgesBefore: &best.edges, Time: f.momentAt(best.row),
		ThetaBefore: &best.thetaBefore, ThetaAfter: &best.thetaAfter,
		LikelihoodRatio: &ratio, PValue: &pValue,
		Accepted: pValue < changeLevel && math.Abs(best.thetaAfter-best.thetaBefore) >= smallestChange,
		Status:   OK,
	}
	// With ties, the outermost boundary allowed is on the limit only if the limit
	// is what keeps the search from going further.
	onLimit := min(best.edges-from.edges, to.edges-best.edges) == f.minEdges ||
		best.boundary == first && f.atMost(first.edges-1) != from ||
		best.boundary == last && f.atLeast(last.edges+1) != to
	if onLimit {
		split.Status = AtBound
		split.Reason = fmt.Sprintf("the split is as near an end as %d edges on each side allow, so a change may lie beyond it", f.minEdges)
	}
	return testedSplit{split, from, best.boundary, to}
}

// splitPValue is Miller and Siegmund's approximation for the largest of the
// likelihood ratios b² that leave the share c of the edges on each side:
//
//	p ≈ φ(b)(b − 1/b)·log((1 − c)²/c²) + 4φ(b)/b.
func splitPValue(ratio, c float64) float64 {
	b := math.Sqrt(ratio)
	if b < 1.2 {
		return 1
	}
	return min(1, distuv.UnitNormal.Prob(b)*((b-1/b)*2*math.Log((1-c)/c)+4/b))
}

// insignificantRatio is a likelihood ratio just too low to be accepted.
func insignificantRatio(c float64) (ratio float64) {
	const step = 0.25
	for splitPValue(ratio+step, c) >= changeLevel {
		ratio += step
	}
	return ratio
}

// timeDispersion is δ_t, how much more θ varies between neighbouring parts of a
// stretch than independent edges would let it. With score U and information I of
// each part at the stretch's θ, it is the mean of
//
//	z = (U′/I′ − U/I)² / (1/I + 1/I′)
//
// without the largest z, which a true change would explain.
func (f changeFinder) timeDispersion(from, to boundary, theta float64) float64 {
	const parts, fewestParts = 100, 10
	cuts := f.equalParts(from, to, parts)
	if len(cuts)-1 < fewestParts {
		return f.dispersion
	}
	shifts, variances := make([]float64, len(cuts)-1), make([]float64, len(cuts)-1)
	bulk.Split(len(shifts), len(f.replays), func(worker, first, end int) {
		for j := first; j < end; j++ {
			score, information := f.replays[worker].likelihood(cuts[j], cuts[j+1]).slope(theta)
			shifts[j], variances[j] = score/information, 1/information
		}
	})
	var sum, largest float64
	for j := 1; j < len(shifts); j++ {
		step := shifts[j] - shifts[j-1]
		z := step * step / (variances[j] + variances[j-1])
		sum, largest = sum+z, max(largest, z)
	}
	return max(1, (sum-largest)/float64(len(shifts)-2))
}

func (r *replay) segment(from, to boundary) Segment {
	segment := Segment{Span: r.span(from, to), Shares: make([]GroupShare, len(r.summary.Groups))}
	r.seek(from.row)
	before := r.degrees
	r.seek(to.row)
	for k := range segment.Shares {
		segment.Shares[k] = GroupShare{r.summary.Groups[k].Name, float64(r.degrees[k]-before[k]) / float64(2*segment.Edges)}
	}
	return segment
}
