package local

import (
	"cmp"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// reason is why a row is dropped. Where two apply, the greater counts, so they
// stand in reverse cleaning order.
type reason uint8

const (
	kept reason = iota
	repeat
	selfLoop
	notKept
	unlabelled
	unlisted
	reasons
)

// edgeRows are edges by column, in time order if they have times.
type edgeRows struct {
	edges []kpa.Edge
	// times is nil if there are none.
	times []kpa.Tick
	// ends holds the row at which each cut ends, and dropped what it has lost.
	ends    []int
	dropped []schemas.Dropped
}

// take hands the rows over for changing in place, or a copy if they are needed again.
func (r *edgeRows) take(neededAgain bool) *edgeRows {
	if neededAgain {
		return &edgeRows{slices.Clone(r.edges), slices.Clone(r.times), slices.Clone(r.ends), slices.Clone(r.dropped)}
	}
	taken := *r
	*r = edgeRows{}
	return &taken
}

// span is a run of rows that are in use.
type span struct{ from, rows int }

// closeGaps moves the spans together and drops everything else.
func (r *edgeRows) closeGaps(spans []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	bulk.Each(2, 2, func(_, column int) {
		if column == 0 {
			r.edges = packed(r.edges, spans)
		} else if r.times != nil {
			r.times = packed(r.times, spans)
		}
	})
}

func packed[T comparable](column []T, spans []span) []T {
	end := 0
	for _, used := range spans {
		if used.from != end {
			copy(column[end:], column[used.from:used.from+used.rows])
		}
		end += used.rows
	}
	return column[:end]
}

// filterBlock is how many rows one task of filter judges.
const filterBlock = 1 << 15

// filter drops rows in place, and counts them. judge is called concurrently to
// fill in the verdicts on the rows from first on.
func (r *edgeRows) filter(judge func(first int, edges []kpa.Edge, verdicts []reason)) {
	var spans []span
	var cutOf []int
	from := 0
	for cut, end := range r.ends {
		for ; from < end; from = min(from+filterBlock, end) {
			spans, cutOf = append(spans, span{from, min(filterBlock, end-from)}), append(cutOf, cut)
		}
	}
	counts := make([][reasons]int64, len(spans))
	verdicts := make([][filterBlock]reason, bulk.Workers(len(r.edges)))
	bulk.Each(len(spans), len(verdicts), func(worker, task int) {
		block := &spans[task]
		judged := verdicts[worker][:block.rows]
		judge(block.from, r.edges[block.from:][:block.rows], judged)
		counts[task] = r.sift(block.from, judged)
		block.rows = int(counts[task][kept])
	})

	var total [reasons]int64
	task := 0
	for cut := range r.ends {
		for ; task < len(spans) && cutOf[task] == cut; task++ {
			for why, count := range counts[task] {
				total[why] += count
			}
		}
		dropped := &r.dropped[cut]
		r.ends[cut] = int(total[kept])
		dropped.NoNodeRow += total[unlisted]
		dropped.NoLabel += total[unlabelled]
		dropped.NotKept += total[notKept]
		dropped.SelfLoop += total[selfLoop]
		dropped.Repeat += total[repeat]
	}
	r.closeGaps(spans)
}

// sift moves a block's kept rows to its front.
func (r *edgeRows) sift(first int, verdicts []reason) (counts [reasons]int64) {
	for _, verdict := range verdicts {
		counts[verdict]++
	}
	if int(counts[kept]) < len(verdicts) {
		sift(r.edges[first:], verdicts)
		if r.times != nil {
			sift(r.times[first:], verdicts)
		}
	}
	return counts
}

func sift[T comparable](column []T, verdicts []reason) {
	end := 0
	for row, verdict := range verdicts {
		column[end] = column[row]
		if verdict == kept {
			end++
		}
	}
}
