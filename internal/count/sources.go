package count

import (
	"math/bits"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/internal/network"
)

// BySource has some rows in buckets of sources, each few enough to count in the cache.
// It knows nothing of groups, so it serves every grouping.
type BySource struct {
	// shift turns a source into its bucket.
	shift   uint
	buckets bulk.Partition
	edges   []network.Edge
	weights []int64
	// codes has a column for each slice. The code 0 is no value, or a row that is left out.
	codes [][]uint8
}

// NewBySource takes the picked rows in [from, to), and each slice's codes by row.
func NewBySource(graph *network.Graph, picked *bulk.Mask, from, to int, codes [][]uint8) *BySource {
	const fewestBits, mostBucketBits = 10, 12
	edges, nodes := graph.Edges[from:to], len(graph.GroupOf)
	shift := uint(max(fewestBits, bits.Len(uint(nodes))-mostBucketBits)) % 32
	s := &BySource{shift: shift}
	s.buckets = bulk.NewPartition(len(edges), nodes>>shift+1, bulk.Workers(len(edges)), func(start, end int, counts []uint32) {
		for _, edge := range edges[start:end] {
			counts[edge.Source>>shift]++
		}
	})
	if s.edges = dealBySource(s, edges, edges); graph.Weights != nil {
		s.weights = dealBySource(s, edges, graph.Weights[from:to])
	}
	for _, column := range codes {
		own := append([]uint8(nil), column[from:to]...)
		for row := range (*bulk.Mask)(nil).Beyond(picked, from, to) {
			own[row-from] = 0
		}
		s.codes = append(s.codes, dealBySource(s, edges, own))
	}
	return s
}

func dealBySource[T comparable](s *BySource, edges []network.Edge, column []T) []T {
	dealt, shift := bulk.Make[T](len(column)), s.shift%32
	s.buckets.Walk(func(from, to int, next []uint32) {
		for row, edge := range edges[from:to] {
			place := &next[edge.Source>>shift]
			dealt[*place] = column[from+row]
			*place++
		}
	})
	return dealt
}

// Describe gives each slice, which has its Values and Baseline, its Sources. It leaves
// out the rows with an end that has no group.
func (s *BySource) Describe(groupOf []uint16, slices []*network.Slice) {
	workers := make([]sourceWorker, bulk.Workers(len(s.edges)))
	bulk.Each(s.buckets.Buckets(), len(workers), func(worker, bucket int) {
		w := &workers[worker]
		if w.sums == nil {
			w.sums = make([]sourceSums, len(slices))
		}
		from, to := s.buckets.Rows(bucket)
		w.judge(s.edges[from:to], groupOf)
		for i, slice := range slices {
			codeBits := uint(bits.Len(uint(len(slice.Values))))
			w.tally(s, from, to, s.codes[i], codeBits)
			w.drain(&w.sums[i], groupOf[bucket<<s.shift:], codeBits, slice.Baseline)
		}
	})
	for i, slice := range slices {
		var all sourceSums
		for _, w := range workers {
			if w.sums != nil {
				all.merge(&w.sums[i])
			}
		}
		slice.Sources = all.list()
	}
}

// sourceWorker counts one bucket at a time.
type sourceWorker struct {
	rows []judgedRow
	// cells is indexed by a source's place in the bucket, above the bits of a code.
	// used lists the cells that have an edge.
	cells []sourceEdges
	used  []uint32
	// sums is by slice.
	sums []sourceSums
}

// judgedRow holds 1 for yes and 0 for no.
type judgedRow struct{ counts, crosses uint8 }

// sourceEdges counts a source's edges of one value, and those of them that cross groups.
type sourceEdges struct{ all, cross int64 }

func (w *sourceWorker) judge(edges []network.Edge, groupOf []uint16) {
	rows := bulk.Resized(w.rows, len(edges))
	for i, edge := range edges {
		source, target := groupOf[edge.Source], groupOf[edge.Target]
		rows[i] = judgedRow{uint8(bulk.OneIf(source|target != network.NoGroup)), uint8(bulk.OneIf(source != target))}
	}
	w.rows = rows
}

func (w *sourceWorker) tally(s *BySource, from, to int, codes []uint8, codeBits uint) {
	if size := 1 << (s.shift + codeBits); len(w.cells) < size {
		w.cells = make([]sourceEdges, size)
	}
	used := bulk.Resized(w.used, to-from)
	inBucket, perSource, rows, codes := uint32(1)<<s.shift-1, uint32(1)<<codeBits, w.rows[:to-from], codes[from:to]
	for i, edge := range s.edges[from:to] {
		used[i] = edge.Source&inBucket*perSource | uint32(codes[i]*rows[i].counts)
	}
	cells, weights, count := w.cells, s.weights, 0
	for i, row := range rows {
		cell, weight := &cells[used[i]], network.WeightOf(weights, from+i)
		used[count] = used[i]
		count += int(bulk.OneIf(cell.all == 0))
		cell.all, cell.cross = cell.all+weight, cell.cross+weight*int64(row.crosses)
	}
	w.used = used[:count]
}

// drain empties the cells into a slice's sums. groupOf starts at the bucket's first source.
func (w *sourceWorker) drain(sums *sourceSums, groupOf []uint16, codeBits uint, baseline int) {
	for _, cell := range w.used {
		if code := cell & (1<<codeBits - 1); code > 0 {
			sums.add(int(code)-1, int(groupOf[cell>>codeBits]), w.cells[cell], w.cells[int(cell-code)+baseline+1])
		}
	}
	for _, cell := range w.used {
		w.cells[cell] = sourceEdges{}
	}
}
