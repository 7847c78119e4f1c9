package kpa

import "github.com/kindred/kindred/internal/bulk"

// subsetPool pools one subset's terms, a few at a time.
type subsetPool struct {
	oddsPool
	terms []oddsTerm
}

const subsetBatch = 128

// subsetLikelihoods gives the likelihood of each subset of the scored rows, with the
// groups' shares taken from the whole graph. edges counts the edges of each, and codes
// holds each row's subset plus 1, or 0 if it is in none.
func (h *History) subsetLikelihoods(edges []int64, codes []uint8) []likelihood {
	replays := h.newReplays()
	pools := make([][]subsetPool, len(replays))
	for worker := range pools {
		pools[worker] = make([]subsetPool, len(edges)+1)
		for code := range pools[worker] {
			pools[worker][code].oddsPool = h.grid.newPool()
		}
	}
	bulk.Each(len(h.checkpoints)-1, len(replays), func(worker, i int) {
		r := replays[worker]
		for r.seek(h.checkpoints[i].row); r.row < h.checkpoints[i+1].row; {
			r.readIntoSubsets(h.checkpoints[i+1].row, codes, pools[worker])
		}
	})
	likelihoods, all := make([]likelihood, len(edges)), &replays[0].pool
	for i := range likelihoods {
		for _, own := range pools {
			pool := &own[i+1]
			all.addTerms(pool.terms)
			all.addBins(pool.drain(nil), 1)
		}
		likelihoods[i] = h.grid.likelihood(edges[i], all.drain(nil), nil)
	}
	return likelihoods
}

// readIntoSubsets reads a batch of rows, and gives each one's term to the pool of its code.
func (r *replay) readIntoSubsets(to int, codes []uint8, pools []subsetPool) {
	tl, from, total := r.timeline, r.row, r.total
	if byGroup := r.readBatch(to); byGroup {
		for row, tied := from, (r.total-total)/r.endsPerEdge(); row < r.row; row++ {
			if group := tl.Source[row]; group == tl.Target[row] {
				pools[codes[row]].add(oddsTerm{r.odds(r.before[group]+r.degrees[group], total, tied), tl.EdgesOf(row)})
			}
		}
		return
	}
	var termCodes [len(r.terms)]uint8
	targets, codes, terms := tl.Target[from:r.row], codes[from:r.row], uint(0)
	for i, source := range tl.Source[from:r.row] {
		termCodes[terms%uint(len(termCodes))] = codes[i]
		terms += uint(bulk.OneIf(source == targets[i]))
	}
	for i, code := range termCodes[:terms] {
		pools[code].add(r.terms[i])
	}
}

func (p *subsetPool) add(term oddsTerm) {
	if p.terms = append(p.terms, term); len(p.terms) == subsetBatch {
		p.addTerms(p.terms)
		p.terms = p.terms[:0]
	}
}
