package kpa

import "github.com/kindred/kindred/kpa/bulk"

// groupSlots is a power of two above [MaxGroups]: a group taken modulo it needs
// no bounds check.
const groupSlots = 1024

// endCounter counts the edge ends of each group. Sources and targets count apart
// so that, with few groups, one increment seldom waits for the last.
type endCounter struct {
	sources, targets [groupSlots]int64
}

func (c *endCounter) count(tl *Timeline, from, to int) {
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

// drain adds sign times the counts to degrees, and returns the edges counted.
func (c *endCounter) drain(degrees []int64, sign int64) (edges int64) {
	for k := range degrees {
		degrees[k] += sign * (c.sources[k] + c.targets[k])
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
// A replay belongs to one goroutine.
type replay struct {
	*History
	// row is the next row to read, total is K + D, and degrees holds each D_k.
	row     int
	total   int64
	degrees [groupSlots]int64
	// gained and same count the edge ends and same-group edges of one timestamp.
	gained endCounter
	same   [groupSlots]int64
	// terms[:waiting] have yet to reach the pool. Collecting them first takes
	// the unpredictable test for a same-group edge out of the loops.
	terms   [2 * groupSlots]oddsTerm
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
	r.row, r.total = point.row, r.activeGroups+2*(r.unscored+point.edges)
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
	r.total += 2 * sign * r.gained.drain(r.degrees[:len(r.summary.Groups)], sign)
	r.row = row
}

// read pools the same-group edges between the rows of two boundaries.
func (r *replay) read(from, to int) {
	if from == to {
		return
	}
	r.seek(from)
	times := r.timeline.Times[:to]
	for r.row < to {
		if r.timeline.Edges == nil && r.row+1 < to && times[r.row] != times[r.row+1] {
			r.readUntied(min(to-1, r.row+groupSlots))
		} else {
			r.readTie(endOfTie(times, r.row))
		}
		// Either adds at most groupSlots terms.
		if r.waiting >= groupSlots/2 || r.row == to {
			r.pool.addTerms(r.terms[:r.waiting])
			r.waiting = 0
		}
	}
}

// readUntied reads edges that have a timestamp to themselves, up to a row that
// exists or to the first tie.
func (r *replay) readUntied(to int) {
	sources := r.timeline.Source[r.row:to]
	targets := r.timeline.Target[r.row:to][:len(sources)]
	nextTimes := r.timeline.Times[r.row+1 : to+1][:len(sources)]
	now, total, waiting := r.timeline.Times[r.row], r.total, uint(r.waiting)
	for i, source := range sources {
		if nextTimes[i] == now {
			break
		}
		now = nextTimes[i]
		target := targets[i]
		degree := r.degrees[source%groupSlots] + 1
		r.degrees[source%groupSlots] = degree
		r.degrees[target%groupSlots]++
		r.terms[waiting%uint(len(r.terms))] = oddsTerm{float64(degree) / float64(total-degree), 1}
		waiting += uint(oneIf(source == target))
		total += 2
	}
	r.row += int(total-r.total) / 2
	r.total, r.waiting = total, int(waiting)
}

// readTie reads the rows of one timestamp, which end at to.
func (r *replay) readTie(to int) {
	tl := r.timeline
	sources := tl.Source[r.row:to]
	targets := tl.Target[r.row:to][:len(sources)]
	var tied int64
	for i, source := range sources {
		edges := int64(1)
		if tl.Edges != nil {
			edges = tl.Edges[r.row+i]
		}
		r.gained.sources[source%groupSlots] += edges
		r.gained.targets[targets[i]%groupSlots] += edges
		r.same[source%groupSlots] += edges * oneIf(source == targets[i])
		tied += edges
	}
	doubleTotal := 2 * (r.total + tied - 1)
	if groups := len(r.summary.Groups); groups <= 2*len(sources) {
		for group := range uint16(groups) {
			r.settle(group, doubleTotal)
		}
	} else {
		for i, source := range sources {
			r.settle(source, doubleTotal)
			r.settle(targets[i], doubleTotal)
		}
	}
	r.row, r.total = to, r.total+2*tied
}

// settle closes a timestamp for one group. Doing so twice does no harm.
func (r *replay) settle(group uint16, doubleTotal int64) {
	k := group % groupSlots
	gained, same := r.gained.sources[k]+r.gained.targets[k], r.same[k]
	doubleDegree := 2*r.degrees[k] + gained
	r.terms[r.waiting] = oddsTerm{float64(doubleDegree) / float64(doubleTotal-doubleDegree), same}
	r.waiting += int(oneIf(same > 0))
	r.degrees[k] += gained
	r.gained.sources[k], r.gained.targets[k], r.same[k] = 0, 0, 0
}

// oneIf compiles without a branch.
func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}
