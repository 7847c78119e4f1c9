package local

import (
	"math"
	"math/bits"
	"slices"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/kpa"
)

// pairHash is one to one on pairs, so equal hashes mean equal pairs.
func pairHash(edge kpa.Edge, directed bool) uint64 {
	first, second := edge.Source, edge.Target
	if !directed {
		first, second = min(first, second), max(first, second)
	}
	hash := (uint64(first)<<32 | uint64(second)) * 0x9e3779b97f4a7c15
	return (hash ^ hash>>32) * 0xd6e8feb86659fd93
}

// direction is +1 or −1 for the two ways round a pair, and 0 for a loop.
func direction(edge kpa.Edge) int32 {
	difference := int64(edge.Target) - int64(edge.Source)
	return int32(difference>>63) - int32(-difference>>63)
}

// pairCounts describe the rows of one cut.
type pairCounts struct {
	// links are the rows that are no loops; unmatched of them have no opposite
	// row to pair off with.
	links, unmatched int64
}

// pairScan is what one pass over all pairs of nodes finds.
type pairScan struct {
	cuts []pairCounts
	// repeats has a bit for each row that an earlier row's pair equals.
	repeats []uint64
}

// scanPairs deals the rows' numbers out to buckets by pair, and then works
// through each bucket with a table small enough for the cache.
func scanPairs(rows *edgeRows, directed bool) *pairScan {
	edges, workers := rows.edges, bulk.Workers(len(rows.edges))
	width := min(bits.Len(uint(len(edges)>>13)), 12)
	bucketOf := func(edge kpa.Edge) uint64 { return pairHash(edge, directed) >> 1 >> ((63 - width) & 63) }
	buckets := newPartition(len(edges), 1<<width, workers, func(from, to int, counts []uint32) {
		for _, edge := range edges[from:to] {
			counts[bucketOf(edge)]++
		}
	})
	dealt := bulk.Make[uint32](len(edges))
	buckets.scatter(func(from, to int, next []uint32) {
		for row, edge := range edges[from:to] {
			place := &next[bucketOf(edge)]
			dealt[*place] = uint32(from + row)
			*place++
		}
	})

	// Shared bits would need atomic writes, so each table has its own: a byte a row at most.
	tables := make([]pairTable, min(workers, 8))
	for i := range tables {
		tables[i] = pairTable{rows: rows, directed: directed, repeats: make([]uint64, len(edges)/64+1), added: make([]pairCounts, len(rows.ends))}
	}
	bulk.Each(buckets.count(), len(tables), func(worker, bucket int) {
		from, to := buckets.rows(bucket)
		tables[worker].scan(dealt[from:to], width)
	})
	scan := &pairScan{cuts: make([]pairCounts, len(rows.ends)), repeats: tables[0].repeats}
	for _, table := range tables[1:] {
		for word, repeats := range table.repeats {
			scan.repeats[word] |= repeats
		}
	}
	var total pairCounts
	for cut := range scan.cuts {
		for _, table := range tables {
			total.links += table.added[cut].links
			total.unmatched += table.added[cut].unmatched
		}
		scan.cuts[cut] = total
	}
	return scan
}

// pairTable is one worker's part of a scan.
type pairTable struct {
	rows     *edgeRows
	directed bool
	repeats  []uint64
	// added holds what each cut adds to the counts of the one before.
	added []pairCounts
	slots []pairSlot
}

type pairSlot struct {
	hash uint64
	// net is the rows one way less the rows the other way.
	net  int32
	used bool
}

// scan takes the rows of one bucket, ascending, whose hashes share their top bits.
func (t *pairTable) scan(rows []uint32, sharedBits int) {
	width := bits.Len(uint(len(rows) + len(rows)/2))
	t.slots = slices.Grow(t.slots[:0], 1<<width)[:1<<width]
	clear(t.slots)
	var fetched [lookUpBlock]kpa.Edge
	for cut, end := range t.rows.ends {
		inCut, _ := slices.BinarySearch(rows, uint32(end))
		var added pairCounts
		for block := range slices.Chunk(rows[:inCut], lookUpBlock) {
			for i, row := range block {
				fetched[i] = t.rows.edges[row]
			}
			for i, row := range block {
				hash := pairHash(fetched[i], t.directed)
				place := int(hash << sharedBits >> (64 - width))
				for t.slots[place].used && t.slots[place].hash != hash {
					place = (place + 1) & (len(t.slots) - 1)
				}
				pair, way := &t.slots[place], direction(fetched[i])
				if pair.used {
					t.repeats[row/64] |= 1 << (row % 64)
				}
				added.links += int64(way * way)
				added.unmatched += int64(abs(pair.net+way) - abs(pair.net))
				*pair = pairSlot{hash: hash, net: pair.net + way, used: true}
			}
		}
		t.added[cut].links += added.links
		t.added[cut].unmatched += added.unmatched
		rows = rows[inCut:]
	}
}

func abs(x int32) int32 { return max(x, -x) }

// collapse keeps the first row of each pair.
func (s *pairScan) collapse(rows *edgeRows) {
	rows.filter(func(first int, _ []kpa.Edge, verdicts []reason) {
		for i := range verdicts {
			row := uint(first + i)
			verdicts[i] = reason(s.repeats[row/64]>>(row%64)&1) * repeat
		}
	})
}

// plainlyUnmirrored reports whether a sample of pairs puts it beyond doubt that
// every cut has too few mirrored rows to be collapsed, which spares most graphs
// the full scan. No pair counts for more than a few rows, so one busy pair
// cannot sway it, and the margin of 7 standard deviations fails less than once
// in 10⁹ runs.
func plainlyUnmirrored(rows *edgeRows) bool {
	const (
		sampleRows = 1 << 14
		mostAPair  = 4
		margin     = 7
	)
	shortest := rows.ends[0]
	if shortest < 8*sampleRows {
		return false
	}
	oneIn := uint64(shortest / sampleRows)
	limit := math.MaxUint64 / oneIn
	samples := make([][]uint32, bulk.Workers(len(rows.edges)))
	bulk.Split(len(rows.edges), len(samples), func(part, from, to int) {
		for row, edge := range rows.edges[from:to] {
			if pairHash(edge, false) < limit {
				samples[part] = append(samples[part], uint32(from+row))
			}
		}
	})

	sample, nets, unmatched := slices.Concat(samples...), make(map[uint64]int32, sampleRows), 0.0
	for _, end := range rows.ends {
		for ; len(sample) > 0 && int(sample[0]) < end; sample = sample[1:] {
			edge := rows.edges[sample[0]]
			pair := pairHash(edge, false)
			before := nets[pair]
			nets[pair] += direction(edge)
			unmatched += float64(min(abs(nets[pair]), mostAPair) - min(abs(before), mostAPair))
		}
		if atLeast := (unmatched - margin*math.Sqrt(mostAPair*unmatched)) * float64(oneIn); atLeast <= (1-reduce.KeepBelow)*float64(end) {
			return false
		}
	}
	return true
}
