package kpa

import (
	"cmp"
	"context"
	"slices"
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

// A split is accepted as a change if it is significant, large, and more than the
// work of a few busy pairs.
const (
	changeLevel    = 0.01
	smallestChange = 0.02
	mostChanges    = 5
)

// ChangePoints finds where θ changed (section 5 of Tian et al.). A split leaves
// at least minEdges scored edges on each side; of T scored edges, 0 means
// min(T/10, max(1000, T/1000)).
func (h *History) ChangePoints(minEdges int64) ChangePoints {
	points, err := h.ChangePointsContext(context.Background(), minEdges)
	if err != nil {
		return ChangePoints{Split: Split{Status: Undefined, Reason: err.Error()}, Changes: []Split{}, Segments: []Segment{}}
	}
	return points
}

// ChangePointsContext is [History.ChangePoints] for a Summary that counts pairs
// elsewhere, as on a cluster, where that can fail or be cancelled.
func (h *History) ChangePointsContext(ctx context.Context, minEdges int64) (ChangePoints, error) {
	scored := h.end().edges
	if minEdges <= 0 {
		minEdges = min((scored+9)/10, max(1000, (scored+999)/1000))
	}
	var failure error
	finder := changeFinder{h, h.newReplays(), minEdges, func(from, at, to boundary) string {
		if h.timeline.CountPairs == nil {
			return ""
		}
		pairs, err := h.timeline.CountPairs(ctx, from.row, at.row, to.row)
		if err != nil {
			failure = err
			return "the pairs could not be counted"
		}
		return busyPairsDoubt(pairs)
	}}
	best := finder.test(h.start(), h.end())
	points := ChangePoints{Split: best.Split, Changes: []Split{}, Segments: []Segment{}}
	if scored == 0 {
		return points, nil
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
	return points, failure
}

type changeFinder struct {
	*History
	replays  []*replay
	minEdges int64
	// doubt says why repeated pairs could explain a split, if they could.
	doubt func(from, at, to boundary) string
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

func (r *replay) segment(from, to boundary) Segment {
	segment := Segment{Span: r.span(from, to), Shares: make([]GroupShare, len(r.summary.Groups))}
	ends := make([]int64, len(segment.Shares))
	r.gained.count(r.timeline, from.row, to.row)
	r.gained.drain(ends, 1, 1)
	for k := range segment.Shares {
		segment.Shares[k] = GroupShare{r.summary.Groups[k].Name, float64(ends[k]) / float64(2*segment.Edges)}
	}
	return segment
}
