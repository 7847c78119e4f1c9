package links

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/kindred/kindred/internal/bulk"
	"github.com/kindred/kindred/kpa"
)

// History is [Rows] in a canonical form: nodes are ranked by their arrival, and
// tied links are put in an order that depends on nothing else. It is safe for
// concurrent use.
type History struct {
	directed  bool
	groupings []Grouping
	// numbers gives the node of each rank, and arrivals the clock of its first row.
	numbers  []uint32
	arrivals []int64
	// organic is the part of links that their sources chose.
	links, organic, repeats []event
	// windowStart and mark are the clocks at which the window and its last fifth begin.
	windowStart, mark int64
	markTime          kpa.Tick
	warmed            uint32
}

// event is a row between two ranks, the lower first if it has no direction.
type event struct {
	source, target uint32
	// clock counts the rows up to the event's time, that time's included.
	clock int64
}

// NewHistory takes time and memory in proportion to the rows.
func NewHistory(rows Rows) (*History, error) {
	if err := rows.validate(); err != nil {
		return nil, err
	}
	if rows.Kinds == nil {
		rows.Kinds = FindRepeats(rows.Edges, rows.Directed)
	}
	h := &History{directed: rows.Directed, groupings: rows.Groupings, mark: math.MaxInt64}
	total, someRecommended := h.allocate(&rows)
	fourFifths := h.windowStart + (total-h.windowStart)*4/5
	// ranks holds one more than each node's rank, and 0 until it arrives.
	ranks := bulk.Make[uint32](rows.Nodes)
	var ties tieSorter
	var clock int64
	for from, to, warm := 0, 0, 0; from < len(rows.Edges); from = to {
		if clock > h.windowStart && clock < total && distance(clock, fourFifths) < distance(h.mark, fourFifths) {
			h.mark, h.markTime = clock, rows.Times[from]
		}
		for ; to < len(rows.Edges) && rows.Times[to] == rows.Times[from]; to++ {
			if to == warm {
				warm = min(to+warmBlock, len(rows.Edges))
				h.warm(rows.Edges[to:warm], ranks)
			}
			if rows.kind(to) != LeftOut {
				clock += rows.weight(to)
				h.meet(rows.Edges[to].Source, ranks)
				h.meet(rows.Edges[to].Target, ranks)
			}
		}
		if len(h.numbers) > len(h.arrivals) {
			h.rankArrivals(&rows, ranks, clock)
		}
		before := len(h.links)
		for row := from; row < to; row++ {
			if kind := rows.kind(row); kind != LeftOut {
				h.add(event{ranks[rows.Edges[row].Source] - 1, ranks[rows.Edges[row].Target] - 1, clock}, kind, someRecommended)
			}
		}
		if len(h.links) > before+1 {
			ties.sort(h.links[before:])
		}
	}
	if !someRecommended {
		h.organic = h.links
	}
	if len(h.numbers) > maxNodes {
		return nil, fmt.Errorf("there are %d nodes, and the limit is %d", len(h.numbers), maxNodes)
	}
	return h, nil
}

// Mark returns the time at which the backtest's held-out rows begin: the one
// nearest to 80% of the window's rows. There is none if they all share a time.
func (h *History) Mark() (mark kpa.Tick, ok bool) { return h.markTime, h.mark != math.MaxInt64 }

// allocate makes room for the events, and finds the clock at the window's start and end.
func (h *History) allocate(rows *Rows) (total int64, someRecommended bool) {
	var count [LeftOut + 1]int
	for row := range rows.Edges {
		kind := rows.kind(row)
		if count[kind]++; kind != LeftOut {
			total += rows.weight(row)
		}
		if row < rows.FirstScored {
			h.windowStart = total
		}
	}
	h.links, h.repeats = bulk.Make[event](count[Organic] + count[Recommended])[:0], bulk.Make[event](count[Repeat])[:0]
	h.numbers, h.arrivals = bulk.Make[uint32](rows.Nodes)[:0], bulk.Make[int64](rows.Nodes)[:0]
	if count[Recommended] > 0 {
		h.organic = bulk.Make[event](count[Organic])[:0]
	}
	return total, count[Recommended] > 0
}

// warmBlock rows have their nodes loaded ahead of use, so that the cache misses
// overlap. What was loaded is summed into a field, lest the compiler drop it.
const warmBlock = 256

func (h *History) warm(edges []kpa.Edge, ranks []uint32) {
	var warmed uint32
	for _, edge := range edges {
		warmed += ranks[edge.Source] + ranks[edge.Target]
	}
	h.warmed = warmed
}

func (h *History) meet(node uint32, ranks []uint32) {
	if ranks[node] == 0 {
		ranks[node], h.numbers = math.MaxUint32, append(h.numbers, node)
	}
}

// rankArrivals ranks the nodes that were first met at one time, by their keys.
func (h *History) rankArrivals(rows *Rows, ranks []uint32, clock int64) {
	arrived := h.numbers[len(h.arrivals):]
	slices.SortFunc(arrived, func(a, b uint32) int { return cmp.Compare(rows.key(a), rows.key(b)) })
	for _, node := range arrived {
		h.arrivals = append(h.arrivals, clock)
		ranks[node] = uint32(len(h.arrivals))
	}
}

func (h *History) add(e event, kind Kind, listOrganic bool) {
	if !h.directed {
		e.source, e.target = min(e.source, e.target), max(e.source, e.target)
	}
	if kind == Repeat {
		h.repeats = append(h.repeats, e)
		return
	}
	if h.links = append(h.links, e); listOrganic && kind == Organic {
		h.organic = append(h.organic, e)
	}
}

// startingPopularity keeps a node that nobody links to yet from being ruled out.
func (h *History) startingPopularity() uint32 {
	if h.directed {
		return 1
	}
	return 0
}

// through counts the events up to a clock, those at it included.
func through(events []event, clock int64) int {
	return sort.Search(len(events), func(i int) bool { return events[i].clock > clock })
}

// arrivedBy counts the nodes whose first row is at or before a clock.
func (h *History) arrivedBy(clock int64) int {
	return sort.Search(len(h.arrivals), func(rank int) bool { return h.arrivals[rank] > clock })
}

func distance(a, b int64) int64 { return max(a-b, b-a) }
