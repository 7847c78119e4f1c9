package kpa

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// splitSearch finds the boundary of a stretch with the greatest gain,
//
//	max ℓ(before) + max ℓ(after) − max ℓ(all),
//
// by branch and bound. Whichever side has the higher θ, cross-group edges fit
// best on that side and same-group edges on the other. So no boundary between two
// marks can gain more than sending all the cross-group edges between them one
// way and all the same-group edges the other. Where that is less than the best
// gain so far, they are all ruled out; otherwise their range is halved.
type splitSearch struct {
	from, to boundary
	// all pools the whole stretch, base is its θ, and whole holds its sums.
	all   []oddsBin
	base  float64
	whole sideSums
	// heaviest is at least the weight of every same-group edge at base.
	heaviest float64
	// floor is the least gain that is worth finding.
	floor float64

	mutex sync.Mutex
	best  candidate
}

// candidate is a split with its fits.
type candidate struct {
	boundary
	gain, thetaBefore, thetaAfter float64
}

// losesTo says whether a gain at or after a row must lose to the best. Gains
// that agree to nine places tie, and the earlier boundary wins a tie.
func losesTo(best *candidate, gain float64, row int) bool {
	gain, bestGain := math.Round(gain*1e9), math.Round(best.gain*1e9)
	return gain < bestGain || gain == bestGain && row >= best.row
}

// sideSums are the counts of some edges, and their Σw and Σw² at the θ of the
// whole stretch.
type sideSums struct {
	cross, same     int64
	weight, squares float64
}

// mark is a boundary with the sums of the stretch's edges before it.
type mark struct {
	boundary
	sideSums
	// bins pools the edges since the previous mark, or since the stretch began.
	bins     []oddsBin
	previous *mark
	// roughGain is roughly its gain.
	roughGain float64
}

// searchPieces is how many ranges the workers share out.
const searchPieces = 32

// bestSplit searches the boundaries from first to last, which lie inside the
// stretch between from and to. If none gains as much as floor, any may be
// returned. It also returns the θ of the whole stretch.
func bestSplit(replays []*replay, from, to, first, last boundary, floor float64) (best candidate, theta float64) {
	lead := &splitWorker{replay: replays[0], splitSearch: newSplitSearch(replays[0], from, to)}
	lead.floor = floor
	marks := []*mark{lead.advance(&mark{boundary: from}, first)}
	lead.best = lead.fit(marks[0], marks[0])
	if lead.base == 0 {
		return lead.best, 0
	}
	firstBlock, lastBlock := lead.checkpointAt(first.row), lead.checkpointAt(last.row)
	for piece := 1; piece <= searchPieces; piece++ {
		at := lead.checkpoints[firstBlock+(lastBlock-firstBlock)*piece/searchPieces].boundary
		if piece == searchPieces {
			at = last
		}
		if previous := marks[len(marks)-1]; at.row > previous.row {
			marks = append(marks, lead.advance(previous, at))
		}
	}

	// The sooner a high gain is found, the more it rules out.
	pieces := marks[1:]
	slices.SortFunc(pieces, func(a, b *mark) int {
		return cmp.Compare(max(b.roughGain, b.previous.roughGain), max(a.roughGain, a.previous.roughGain))
	})
	workers := make([]splitWorker, len(replays))
	for i := range workers {
		workers[i] = splitWorker{replay: replays[i], splitSearch: lead.splitSearch, bestKnown: lead.best}
	}
	for _, end := range pieces {
		workers[0].consider(end)
	}
	bulk.Each(len(pieces), len(workers), func(worker, piece int) {
		workers[worker].offer(workers[worker].bestKnown)
		workers[worker].explore(pieces[piece].previous, pieces[piece])
	})
	return lead.best, lead.base
}

func newSplitSearch(r *replay, from, to boundary) *splitSearch {
	s := &splitSearch{from: from, to: to, all: r.appendBins(nil, from, to)}
	l := r.expand(to.edges-from.edges, s.all)
	s.base = l.maximum()
	s.whole = sideSums{}.plus(l, to.edges-from.edges, s.base)
	if len(l.same) > 0 {
		s.heaviest = 1 / (1 - s.base + l.same[0].odds*(1-1.0/binsPerOctave))
	}
	return s
}

func (s sideSums) plus(l likelihood, edges int64, theta float64) sideSums {
	weight, squares := l.weights(theta)
	return sideSums{s.cross + int64(l.cross), s.same + edges - int64(l.cross), s.weight + weight, s.squares + squares}
}

// quickGain brackets, without a fit, the gain of a split that has the cross-group
// edges of one mark before it and the same-group edges of another. Only high is
// a true bound.
func (s *splitSearch) quickGain(cross, same *mark) (low, high float64) {
	lowBefore, highBefore := s.quickSide(cross.cross, same.weight, same.squares)
	lowAfter, highAfter := s.quickSide(s.whole.cross-cross.cross, s.whole.weight-same.weight, s.whole.squares-same.squares)
	return lowBefore + lowAfter, highBefore + highAfter
}

// quickSide brackets what one side gains by a θ of its own. A step d in θ leaves
// at least 1/(1 + Wd)² of the information I, where W is the greatest weight of an
// edge that the step favours. So with score U and y = W|U|/I < 1,
//
//	gain ≤ U² / (2I(1 − y)),
//
// and as ℓ is concave, the gain is also at most |U| times the room left for θ.
func (s *splitSearch) quickSide(cross int64, weight, squares float64) (low, high float64) {
	const rounding = 1e-13
	score := float64(cross)/s.base - weight
	information := float64(cross)/(s.base*s.base) + squares - rounding*s.whole.squares
	heaviest, room := 1/s.base, 1-s.base
	if score < 0 {
		heaviest, room = s.heaviest, s.base
	}
	score = math.Abs(score) + rounding*s.whole.weight
	high = score * room
	if y := heaviest * score / information; information > 0 {
		if y < 1 {
			high = min(high, score*score/(2*information*(1-y)))
		}
		step := min(score/information, room)
		low = step * (score - information*step/2) / (1 + y)
	}
	return low, high
}

// splitWorker is one goroutine's part in a search.
type splitWorker struct {
	*splitSearch
	*replay
	// bestKnown is the best split that this worker has heard of.
	bestKnown candidate
	// stack holds the bins of the marks in use, and side those of a fit.
	stack, side []oddsBin
}

// advance returns the mark at a later boundary.
func (w *splitWorker) advance(previous *mark, to boundary) *mark {
	held, edges := len(w.stack), to.edges-previous.edges
	w.stack = w.appendBins(w.stack, previous.boundary, to)
	next := &mark{boundary: to, bins: w.stack[held:], previous: previous}
	next.sideSums = previous.plus(w.expand(edges, next.bins), edges, w.base)
	next.roughGain, _ = w.quickGain(next, next)
	return next
}

// fit is the exact counterpart of [splitSearch.quickGain].
func (w *splitWorker) fit(cross, same *mark) candidate {
	fit := candidate{boundary: same.boundary}
	side := func(edges int64) float64 {
		l := w.expand(edges, w.side)
		theta := l.maximum()
		fit.gain += max(0, l.gain(theta, w.base))
		return theta
	}
	for m := same; m != nil; m = m.previous {
		w.pool.addBins(m.bins, 1)
	}
	w.side = w.pool.drain(w.side[:0])
	before := cross.cross + same.same
	fit.thetaBefore = side(before)

	w.pool.addBins(w.all, 1)
	w.pool.addBins(w.side, -1)
	w.side = w.pool.drain(w.side[:0])
	fit.thetaAfter = side(w.to.edges - w.from.edges - before)
	return fit
}

// offer shares a split with the other workers, and learns of the best of theirs.
func (w *splitWorker) offer(split candidate) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !losesTo(&w.best, split.gain, split.row) {
		w.best = split
	}
	w.bestKnown = w.best
}

// cannotWin says whether a bound rules out the splits at or after a row.
func (w *splitWorker) cannotWin(bound float64, row int) bool {
	bound *= 1 + 1e-10 // so that rounding cannot rule out a tie with the best
	return bound < w.floor || losesTo(&w.bestKnown, bound, row)
}

func (w *splitWorker) consider(at *mark) {
	if _, high := w.quickGain(at, at); !w.cannotWin(high, at.row) {
		w.offer(w.fit(at, at))
	}
}

// ruledOut says whether the bound for one way of sending the edges between two
// marks loses. It pays for a fit only where the quick bracket leaves that open.
func (w *splitWorker) ruledOut(cross, same *mark) bool {
	row := min(cross.row, same.row)
	low, high := w.quickGain(cross, same)
	return w.cannotWin(high, row) || w.cannotWin(low, row) && w.cannotWin(w.fit(cross, same).gain, row)
}

// explore searches the boundaries strictly between two marks.
func (w *splitWorker) explore(from, to *mark) {
	at, found := w.between(from.boundary, to.boundary)
	if !found || w.ruledOut(from, to) && w.ruledOut(to, from) {
		return
	}
	held := len(w.stack)
	middle := w.advance(from, at)
	w.consider(middle)
	if from.roughGain >= to.roughGain {
		w.explore(from, middle)
		w.explore(middle, to)
	} else {
		w.explore(middle, to)
		w.explore(from, middle)
	}
	w.stack = w.stack[:held]
}

// between returns a boundary near the middle of two others, a checkpoint if it can.
func (h *History) between(from, to boundary) (middle boundary, found bool) {
	if first, last := h.checkpointAt(from.row)+1, h.checkpointAt(to.row-1); first <= last {
		return h.checkpoints[(first+last)/2].boundary, true
	}
	times := h.timeline.Times[from.row:to.row]
	offset := network.FirstOfTie(times, len(times)/2)
	if offset == 0 {
		offset = network.EndOfTie(times, len(times)/2)
	}
	return boundary{from.row + offset, from.edges + h.timeline.EdgesIn(from.row, from.row+offset)}, offset < len(times)
}
