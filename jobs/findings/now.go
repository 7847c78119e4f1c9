package findings

import (
	"fmt"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// stretch is some of a run's edges.
type stretch struct {
	kpa.Span
	// cross is the share that join two groups. It is about right, and no count, where CrossEdges is nil.
	cross float64
	// isLatest is set if earlier edges are left out.
	isLatest bool
}

// stretchOf has to derive the share of a run stored under schema 2: θ·(1 − Σ share²).
func stretchOf(segment kpa.Segment) stretch {
	s := stretch{Span: segment.Span, isLatest: segment.EdgesBefore > 0}
	if s.CrossEdges != nil {
		s.cross = Share(*s.CrossEdges, s.Edges)
	} else if theta := s.Theta.Value; theta != nil {
		s.cross = *theta
		for _, group := range segment.Shares {
			s.cross -= *theta * group.Share * group.Share
		}
	}
	return s
}

func (s stretch) percent() string {
	if s.CrossEdges == nil {
		return fmt.Sprintf("about %.0f%%", 100*s.cross)
	}
	return Percent(s.cross)
}

func (s stretch) cell() Cell {
	switch {
	case s.Theta.Value == nil:
		return Cell{Text: Blank}
	case s.CrossEdges == nil:
		return Cell{Text: s.percent(), Detail: "of " + Count(s.Edges), Share: &s.cross}
	}
	return shareCell(*s.CrossEdges, s.Edges)
}

// now is the edges since the latest change if that lies in the later half, and else
// the last quarter. A graph that is small, or has no times, is taken whole.
func (g Grouping) now() stretch {
	result := g.Result
	var segments []kpa.Segment
	if result.ChangePoint != nil {
		segments = result.ChangePoint.Segments
	}
	historical, last := result.Historical, len(segments)-1
	hasRecent := historical != nil && historical.Recent != nil
	switch {
	case last > 0 && !g.mayBeFewPairs(segments[last]) && (!hasRecent || segments[last].Edges <= segments[last].EdgesBefore):
		return stretchOf(segments[last])
	case hasRecent:
		return stretchOf(kpa.Segment{Span: *historical.Recent})
	case last == 0 && segments[0].Edges < result.Input.Edges:
		return stretchOf(segments[0])
	}
	return stretchOf(kpa.Segment{Span: wholeGraph(result)})
}

// wholeGraph leaves out the links that have ended.
func wholeGraph(result *schemas.Result) kpa.Span {
	span := kpa.Span{Edges: result.Input.Edges, CrossEdges: new(result.Input.Edges), Theta: Theta(result)}
	for _, group := range result.Groups {
		*span.CrossEdges -= group.SameEdges
	}
	if live, snapshot := result.Input.LiveEdges, result.Snapshot; live != nil && snapshot != nil && snapshot.ModelCheck.SameGroupShare.Observed != nil {
		span.Edges, span.Theta = *live, snapshot.Theta
		*span.CrossEdges = *live - int64(*snapshot.ModelCheck.SameGroupShare.Observed*float64(*live)+0.5)
	}
	return span
}
