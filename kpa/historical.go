package kpa

import "github.com/kindred/kindred/internal/bulk"

// Historical holds the estimates that use the order of the scored edges.
type Historical struct {
	Theta Estimate `json:"theta"`
	Q     Estimate `json:"q"`
	// HomophilyPValue tests θ = 1.
	HomophilyPValue *float64          `json:"homophily_p_value"`
	Groups          []HistoricalGroup `json:"groups"`
	// Periods holds θ for each period that has an edge.
	Periods []Span `json:"periods"`
	// Recent is the last quarter of the scored edges, if they number 400 or more.
	Recent *Span `json:"recent,omitempty"`
	// FirstLinks is set, by [FitFirstLinks], only where pairs repeat.
	FirstLinks *FirstLinks `json:"first_links,omitempty"`
}

// FirstLinks is θ over each pair's earliest edge: whom members link to, however
// often they then interact.
type FirstLinks struct {
	// Edges counts the scored first links.
	Edges int64    `json:"edges"`
	Theta Estimate `json:"theta"`
}

// FitFirstLinks fits θ to the history of a graph that holds only first links.
func FitFirstLinks(h *History) *FirstLinks {
	return &FirstLinks{Edges: h.end().edges, Theta: h.newReplay().theta(h.start(), h.end())}
}

// HistoricalGroup holds one group's share of the nodes that arrived.
type HistoricalGroup struct {
	Name string   `json:"name"`
	P    Estimate `json:"p"`
}

// Span is θ over one stretch of the scored edges.
type Span struct {
	// From and To are the times of its first and last edge; a calendar
	// period's From is the period's start.
	From Moment `json:"from"`
	To   Moment `json:"to"`
	// EdgesBefore counts the scored edges before it.
	EdgesBefore int64 `json:"edges_before"`
	Edges       int64 `json:"edges"`
	// CrossEdges counts those that join two groups. It is nil where θ is undefined,
	// and in a run that was stored under schema 2.
	CrossEdges *int64   `json:"cross_edges,omitempty"`
	Theta      Estimate `json:"theta"`
}

const fewestForRecent = 400

// Fit estimates θ, q and p from the scored edges, each at the degree shares of
// its own time, and θ again for each period.
func (h *History) Fit(period Period) Historical {
	arrivals := bulk.Sum(h.timeline.Arrivals)
	fit := Historical{Q: arrivalRate(arrivals, h.end().edges), Groups: make([]HistoricalGroup, len(h.summary.Groups))}
	for k, members := range h.timeline.Arrivals {
		fit.Groups[k] = HistoricalGroup{h.summary.Groups[k].Name, arrivalShare(members, arrivals)}
	}
	replays := h.newReplays()
	if fit.Theta = replays[0].theta(h.start(), h.end()); fit.Theta.Value != nil {
		whole := replays[0].likelihood(h.start(), h.end())
		fit.HomophilyPValue = whole.homophilyPValue(fit.Theta, h.dispersion)
	}

	if scored := h.end().edges; scored >= fewestForRecent {
		fit.Recent = new(replays[0].span(h.atMost(scored-scored/4), h.end()))
	}

	cuts, starts := h.periods(period)
	fit.Periods = make([]Span, len(cuts)-1)
	bulk.Split(len(fit.Periods), len(replays), func(part, from, to int) {
		for i := from; i < to; i++ {
			fit.Periods[i] = replays[part].span(cuts[i], cuts[i+1])
		}
	})
	for i, start := range starts {
		fit.Periods[i].From = start
	}
	return fit
}

// theta estimates θ between two boundaries.
func (r *replay) theta(from, to boundary) Estimate {
	if reason := r.whyUndefined(); reason != "" {
		return undefined(reason)
	}
	return r.likelihood(from, to).estimate(r.dispersion)
}

// span describes the edges, at least one, between two boundaries.
func (r *replay) span(from, to boundary) Span {
	span := Span{
		From: r.momentAt(from.row), To: r.momentAt(to.row - 1),
		EdgesBefore: from.edges, Edges: to.edges - from.edges,
	}
	if reason := r.whyUndefined(); reason != "" {
		span.Theta = undefined(reason)
		return span
	}
	l := r.likelihood(from, to)
	span.CrossEdges, span.Theta = new(int64(l.cross)), l.estimate(r.dispersion)
	return span
}
