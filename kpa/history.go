package kpa

import (
	"slices"
	"sort"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// History indexes a [network.Timeline] so that θ can be fitted on any stretch of it
// without reading the whole again. It is safe for concurrent use.
type History struct {
	summary  *Summary
	timeline *network.Timeline
	// activeGroups is K, the number of groups that have an edge.
	activeGroups int64
	// unscored counts the edges before the first scored one.
	unscored   int64
	dispersion dispersion
	// sourceGain is what an edge adds to the popularity of its source's group: 1,
	// or 0 if the graph is directed.
	sourceGain int64
	grid       oddsGrid
	// checkpoints cut the scored rows into blocks, from their start to their end.
	checkpoints []checkpoint
}

// boundary is a place between two timestamps, or at an end of the scored rows.
type boundary struct {
	row int
	// edges counts the scored edges before it.
	edges int64
}

type checkpoint struct {
	boundary
	// degrees holds each group's popularity here: its degree, or in-degree if directed.
	degrees []int64
	// bins is a node of a Fenwick tree: at checkpoint i it pools the i&−i blocks
	// that end here.
	bins []oddsBin
}

// NewHistory reads the Summary's timeline, which must not change afterwards.
// Without one, every estimate of the History is undefined.
func NewHistory(s *Summary) *History {
	h := &History{summary: s, timeline: s.Timeline, dispersion: snapshotDispersion(s), sourceGain: bulk.OneIf(!s.Directed)}
	if h.timeline == nil {
		h.timeline = &network.Timeline{Arrivals: make([]int64, len(s.Groups))}
	}
	h.activeGroups = countPositive(endsByGroup(s.Mixing))
	h.cutBlocks()
	h.countDegrees()
	h.grid = newOddsGrid(h.unscored + h.end().edges)
	if h.whyUndefined() == "" {
		h.poolBlocks()
	}
	return h
}

// endsPerEdge is what an edge adds to the popularity of all groups.
func (h *History) endsPerEdge() int64 { return 1 + h.sourceGain }

// whyUndefined says why the history gives no θ, or is empty if it gives one.
func (h *History) whyUndefined() string {
	if h.summary.Timeline == nil {
		return noTimes
	}
	return whyNoTheta(h.end().edges, h.activeGroups)
}

// cutBlocks places the checkpoints. Each costs memory for every group, so blocks
// grow with the groups. A tie longer than a block is a block by itself, so that
// reaching a boundary never means reading through one.
func (h *History) cutBlocks() {
	tl := h.timeline
	size := min(max(256*len(h.summary.Groups), 1<<12), 1<<15)
	cut := func(row int) { h.checkpoints = append(h.checkpoints, checkpoint{boundary: boundary{row: row}}) }
	cut(tl.FirstScored)
	for row := tl.FirstScored; row < len(tl.Times); cut(row) {
		last := min(row+size, len(tl.Times)) - 1
		start := row + network.FirstOfTie(tl.Times[row:], last-row)
		end := network.EndOfTie(tl.Times, last)
		if start > row && end-start > size {
			cut(start)
		}
		row = end
	}
}

// countDegrees gives each checkpoint its degrees and its count of edges.
func (h *History) countDegrees() {
	tl, points, groups := h.timeline, h.checkpoints, len(h.summary.Groups)
	degrees := make([]int64, len(points)*groups)
	for i := range points {
		points[i].degrees = degrees[i*groups:][:groups]
	}
	counters := make([]endCounter, bulk.Workers(len(tl.Times)))
	bulk.Split(tl.FirstScored, len(counters), func(part, from, to int) { counters[part].count(tl, from, to) })
	for i := range counters {
		h.unscored += counters[i].drain(points[0].degrees, h.sourceGain, 1)
	}
	bulk.Each(len(points)-1, len(counters), func(worker, i int) {
		counters[worker].count(tl, points[i].row, points[i+1].row)
		points[i+1].edges = counters[worker].drain(points[i+1].degrees, h.sourceGain, 1)
	})
	for i := 1; i < len(points); i++ {
		points[i].edges += points[i-1].edges
		for k, degree := range points[i-1].degrees {
			points[i].degrees[k] += degree
		}
	}
}

// poolBlocks gives each checkpoint its bins.
func (h *History) poolBlocks() {
	points, replays := h.checkpoints, h.newReplays()
	bulk.Each(len(points)-1, len(replays), func(worker, i int) {
		r := replays[worker]
		r.read(points[i].row, points[i+1].row)
		r.bins = r.pool.drain(r.bins[:0])
		points[i+1].bins = slices.Clone(r.bins)
	})
	pool := &replays[0].pool
	for i := 2; i < len(points); i += 2 {
		pool.addBins(points[i].bins, 1)
		h.addBlocks(pool, i&(i-1), i-1)
		points[i].bins = pool.drain(points[i].bins[:0])
	}
}

// addBlocks pools the blocks between two checkpoints.
func (h *History) addBlocks(pool *oddsPool, from, to int) {
	for ; to > from; to &= to - 1 {
		pool.addBins(h.checkpoints[to].bins, 1)
	}
	for ; from > to; from &= from - 1 {
		pool.addBins(h.checkpoints[from].bins, -1)
	}
}

func (h *History) start() boundary { return h.checkpoints[0].boundary }
func (h *History) end() boundary   { return h.checkpoints[len(h.checkpoints)-1].boundary }

// checkpointAt returns the last checkpoint at or before a scored row.
func (h *History) checkpointAt(row int) int {
	return sort.Search(len(h.checkpoints), func(i int) bool { return h.checkpoints[i].row > row }) - 1
}

// boundaryAt returns the boundary before a row that is the first of its timestamp.
func (h *History) boundaryAt(row int) boundary {
	point := h.checkpoints[h.checkpointAt(row)]
	return boundary{row, point.edges + h.timeline.EdgesIn(point.row, row)}
}

// rowOf returns the row that holds a scored edge, counted from 0.
func (h *History) rowOf(edge int64) int {
	if h.timeline.Edges == nil {
		return h.start().row + int(edge)
	}
	next := sort.Search(len(h.checkpoints), func(i int) bool { return h.checkpoints[i].edges > edge })
	at := h.checkpoints[next-1].boundary
	for ; at.edges+h.timeline.Edges[at.row] <= edge; at.row++ {
		at.edges += h.timeline.Edges[at.row]
	}
	return at.row
}

// atLeast returns the first boundary with at least this many scored edges before
// it, or else the end.
func (h *History) atLeast(edges int64) boundary {
	if edges = min(edges, h.end().edges); edges <= 0 {
		return h.start()
	}
	return h.boundaryAt(network.EndOfTie(h.timeline.Times, h.rowOf(edges-1)))
}

// atMost returns the last boundary with at most this many scored edges before
// it, or else the start.
func (h *History) atMost(edges int64) boundary {
	if edges = max(edges, 0); edges >= h.end().edges {
		return h.end()
	}
	return h.boundaryAt(network.FirstOfTie(h.timeline.Times, h.rowOf(edges)))
}

// equalParts cuts a stretch into parts of about equal edges, and returns their
// boundaries, both ends included. Ties can make the parts fewer.
func (h *History) equalParts(from, to boundary, parts int64) []boundary {
	cuts := []boundary{from}
	for part := int64(1); part <= parts; part++ {
		cuts = append(cuts, h.atLeast(from.edges+((to.edges-from.edges)*part+parts-1)/parts))
	}
	return slices.Compact(cuts)
}

// momentAt spells out the time of a row.
func (h *History) momentAt(row int) Moment { return h.timeline.Clock.Moment(h.timeline.Times[row]) }
