package kpa

import (
	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// groupSlots is a power of two above [MaxGroups]: a group taken modulo it needs
// no bounds check.
const groupSlots = 1024

// termBatch is about how many rows are read before their terms are pooled.
const termBatch = 1024

// endCounter counts the edge ends of each group. Sources and targets count apart
// so that, with few groups, one increment seldom waits for the last.
type endCounter struct {
	sources, targets [groupSlots]int64
}

func (c *endCounter) count(tl *network.Timeline, from, to int) {
	sources := tl.Source[from:to]
	targets := tl.Target[from:to][:len(sources)]
	if tl.Edges == nil {
		for i, source := range sources {
			c.sources[source%groupSlots]++
			c.targets[targets[i]%groupSlots]++
		}
		return
	}
	for i, edges := range tl.Edges[from:to] {
		c.sources[sources[i]%groupSlots] += edges
		c.targets[targets[i]%groupSlots] += edges
	}
}

// drain adds the counts to degrees, so much for each source and each target, and
// returns the edges counted.
func (c *endCounter) drain(degrees []int64, perSource, perTarget int64) (edges int64) {
	for k := range degrees {
		degrees[k] += perSource*c.sources[k] + perTarget*c.targets[k]
		edges += c.sources[k]
		c.sources[k], c.targets[k] = 0, 0
	}
	return edges
}

// replay walks a history's rows and works out the odds of each same-group edge.
// For the m edges of one timestamp, with D_k and D the group's and the total
// degree before them and ΔD_k what they add, the group's share is
//
//	P = (D_k + ΔD_k/2) / (K + D + m − 1).
//
// In a directed graph the degrees are in-degrees, and
//
//	P = (D_k + (ΔD_k + 1)/2) / (K + D + (m − 1)/2).
//
// A replay belongs to one goroutine.
type replay struct {
	*History
	// row is the next row to read, total is K + D, and degrees holds each D_k.
	row     int
	total   int64
	degrees [groupSlots]int64
	// Within one timestamp, before keeps earlier degrees, and gained and same
	// count edge ends and same-group edges.
	before, same [groupSlots]int64
	gained       endCounter
	// terms[:waiting] have yet to reach the pool. Collecting them first takes
	// the unpredictable test for a same-group edge out of the loops.
	terms   [termBatch + groupSlots]oddsTerm
	waiting int
	pool    oddsPool

	bins     []oddsBin
	clusters []oddsCluster
}

func (h *History) newReplay() *replay {
	r := &replay{History: h, pool: h.grid.newPool()}
	r.restore(0)
	return r
}

// newReplays returns a replay for each worker that is worth starting.
func (h *History) newReplays() []*replay {
	replays := make([]*replay, bulk.Workers(h.end().row-h.start().row))
	for i := range replays {
		replays[i] = h.newReplay()
	}
	return replays
}

// likelihood is that of the edges between two boundaries. It is valid until the
// next call.
func (r *replay) likelihood(from, to boundary) likelihood {
	r.bins = r.appendBins(r.bins[:0], from, to)
	return r.expand(to.edges-from.edges, r.bins)
}

// expand turns the bins of a stretch into a likelihood, valid until the next call.
func (r *replay) expand(edges int64, bins []oddsBin) likelihood {
	l := r.grid.likelihood(edges, bins, r.clusters)
	r.clusters = l.same
	return l
}

// appendBins pools the edges between two boundaries, reading only the rows that
// are not in a whole block.
func (r *replay) appendBins(bins []oddsBin, from, to boundary) []oddsBin {
	first, last := r.checkpointAt(from.row-1)+1, r.checkpointAt(to.row)
	if first >= last {
		r.read(from.row, to.row)
	} else {
		r.read(from.row, r.checkpoints[first].row)
		r.addBlocks(&r.pool, first, last)
		r.read(r.checkpoints[last].row, to.row)
	}
	return r.pool.drain(bins)
}

func (r *replay) restore(index int) {
	point := &r.checkpoints[index]
	r.row, r.total = point.row, r.activeGroups+r.endsPerEdge()*(r.unscored+point.edges)
	copy(r.degrees[:], point.degrees)
}

// seek moves to a boundary's row, from here or from a checkpoint if that is nearer.
func (r *replay) seek(row int) {
	if row == r.row {
		return
	}
	if index := r.checkpointAt(row); row-r.checkpoints[index].row < max(row-r.row, r.row-row) {
		r.restore(index)
	}
	sign := int64(1)
	if row < r.row {
		sign = -1
	}
	r.gained.count(r.timeline, min(row, r.row), max(row, r.row))
	r.total += r.endsPerEdge() * sign * r.gained.drain(r.degrees[:len(r.summary.Groups)], sign*r.sourceGain, sign)
	r.row = row
}

// read pools the same-group edges between the rows of two boundaries.
func (r *replay) read(from, to int) {
	if from == to {
		return
	}
	for r.seek(from); r.row < to; {
		r.readBatch(to)
		r.pool.addTerms(r.terms[:r.waiting])
	}
}

// readBatch reads some timestamps before the row to. It leaves a term for each
// same-group row, in order, or else for each group of one long tie.
func (r *replay) readBatch(to int) (byGroup bool) {
	r.waiting = 0
	switch tl := r.timeline; {
	case tl.Edges == nil && r.row+1 < to && tl.Times[r.row] != tl.Times[r.row+1]:
		r.readUntied(min(to-1, r.row+termBatch))
	case r.atLongTie(to):
		r.readLongTie(network.EndOfTie(tl.Times, r.row))
		return true
	default:
		r.readTies(to)
	}
	return false
}

// atLongTie reports whether the next timestamp is quicker to take group by group.
func (r *replay) atLongTie(to int) bool {
	last := r.row + max(16, len(r.summary.Groups)/2)
	return last < to && r.timeline.Times[last] == r.timeline.Times[r.row]
}

// readUntied reads edges that have a timestamp to themselves, up to a row that
// exists or to the first tie.
func (r *replay) readUntied(to int) {
	sources := r.timeline.Source[r.row:to]
	targets := r.timeline.Target[r.row:to][:len(sources)]
	nextTimes := r.timeline.Times[r.row+1 : to+1][:len(sources)]
	now, total, waiting := r.timeline.Times[r.row], r.total, uint(0)
	sourceGain, perEdge := r.sourceGain, r.endsPerEdge()
	for i, source := range sources {
		if nextTimes[i] == now {
			break
		}
		now = nextTimes[i]
		target := targets[i]
		degree := r.degrees[source%groupSlots] + 1
		r.degrees[source%groupSlots] += sourceGain
		r.degrees[target%groupSlots]++
		r.terms[waiting%uint(len(r.terms))] = oddsTerm{float64(degree) / float64(total-degree), 1}
		waiting += uint(bulk.OneIf(source == target))
		total += perEdge
	}
	r.row += int((total - r.total) / perEdge)
	r.total, r.waiting = total, int(waiting)
}

// readTies reads a batch of timestamps row by row, up to the row to or to a long tie.
func (r *replay) readTies(to int) {
	tl := r.timeline
	times, sources, targets := tl.Times[:to], tl.Source[:to], tl.Target[:to]
	for stop := min(to, r.row+termBatch); r.row < stop && !r.atLongTie(to); {
		from, end := r.row, r.row
		for ; end < to && times[end] == times[from]; end++ {
			r.before[uint(end)%groupSlots] = r.degrees[sources[end]%groupSlots]
		}
		tied := r.addRows(from, end)
		for row := from; row < end; row++ {
			same := tl.EdgesOf(row) * bulk.OneIf(sources[row] == targets[row])
			r.addTerm(r.before[uint(row)%groupSlots]+r.degrees[sources[row]%groupSlots], tied, same)
		}
		r.row, r.total = end, r.total+r.endsPerEdge()*tied
	}
}

// addRows adds a few rows to the degrees, and returns their edges.
func (r *replay) addRows(from, to int) (added int64) {
	tl := r.timeline
	for row := from; row < to; row++ {
		edges := tl.EdgesOf(row)
		r.degrees[tl.Source[row]%groupSlots] += edges * r.sourceGain
		r.degrees[tl.Target[row]%groupSlots] += edges
		added += edges
	}
	return added
}

// readLongTie reads the rows of one timestamp, which end at to.
func (r *replay) readLongTie(to int) {
	tl := r.timeline
	sources := tl.Source[r.row:to]
	targets := tl.Target[r.row:to][:len(sources)]
	var tied int64
	for i, source := range sources {
		edges := tl.EdgesOf(r.row + i)
		r.gained.sources[source%groupSlots] += edges
		r.gained.targets[targets[i]%groupSlots] += edges
		r.same[source%groupSlots] += edges * bulk.OneIf(source == targets[i])
		tied += edges
	}
	degrees := r.degrees[:len(r.summary.Groups)]
	copy(r.before[:], degrees)
	r.gained.drain(degrees, r.sourceGain, 1)
	for k, after := range degrees {
		r.addTerm(r.before[k]+after, tied, r.same[k])
		r.same[k] = 0
	}
	r.row, r.total = to, r.total+r.endsPerEdge()*tied
}

// addTerm notes some same-group edges, perhaps none, among the tied edges of a
// timestamp.
func (r *replay) addTerm(doubleDegree, tied, same int64) {
	r.terms[uint(r.waiting)%uint(len(r.terms))] = oddsTerm{r.odds(doubleDegree, r.total, tied), same}
	r.waiting += int(bulk.OneIf(same > 0))
}

// odds is P/(1 − P) at a timestamp with some tied edges. doubleDegree is the
// group's degree before it plus that after it, and total is K + D.
func (r *replay) odds(doubleDegree, total, tied int64) float64 {
	own := doubleDegree + 1 - r.sourceGain
	return float64(own) / float64(2*total+r.endsPerEdge()*(tied-1)-own)
}
