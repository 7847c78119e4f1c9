package kpa

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/kindred/kindred/internal/bulk"
)

// Dates spreads a simulated graph's edges evenly over [Start, Start + Span), in
// whole seconds. The zero value gives no dates: an edge's time is its number.
type Dates struct {
	Start time.Time
	Span  time.Duration
}

func (d Dates) isZero() bool { return d.Start.IsZero() && d.Span == 0 }

func (d Dates) seconds() int64 { return int64(d.Span / time.Second) }

// EdgesBefore counts how many of a graph's edges get a date earlier than t.
func (d Dates) EdgesBefore(t time.Time, edges int) int {
	elapsed := t.Add(time.Second-1).Unix() - d.Start.Unix()
	switch {
	case elapsed <= 0:
		return 0
	case elapsed >= d.seconds():
		return edges
	}
	return int((uint64(elapsed)*uint64(edges) + uint64(d.seconds()) - 1) / uint64(d.seconds()))
}

func (d Dates) validate() error {
	switch {
	case d.isZero():
		return nil
	case d.Span < time.Second:
		return fmt.Errorf("the dates must span at least a second, not %v", d.Span)
	case d.Start.Year() < 1678 || d.Start.Add(d.Span).Year() > 2261:
		return errors.New("the dates must lie between the years 1678 and 2261")
	}
	return nil
}

// Stamp dates the edges of a graph that was simulated elsewhere.
func (d Dates) Stamp(graph *Graph) error {
	err := d.validate()
	if err == nil {
		d.stamp(graph)
	}
	return err
}

// stamp gives each of the graph's edges its time.
func (d Dates) stamp(graph *Graph) {
	graph.Times = bulk.Make[Tick](len(graph.Edges))
	if d.isZero() {
		for i := range graph.Times {
			graph.Times[i] = Tick(i)
		}
		return
	}
	graph.Clock = Clock{Scale: Instants, Zone: d.Start.Location()}
	start, seconds, edges := d.Start.Unix(), uint64(d.seconds()), uint64(len(graph.Edges))
	for i := range graph.Times {
		graph.Times[i] = Tick(start+int64(uint64(i)*seconds/edges)) * Tick(time.Second)
	}
}

// randomSource is the simulators' source of chance. Its draws depend on the seed alone,
// whatever the platform.
type randomSource struct{ source rand.PCG }

func newRandomSource(seed uint64) *randomSource {
	return &randomSource{*rand.NewPCG(seed, 0x9e3779b97f4a7c15)}
}

// below draws from [0, n). The bias, at most n/2⁶⁴, is too small to observe.
func (d *randomSource) below(n uint64) uint64 {
	draw, _ := bits.Mul64(d.source.Uint64(), n)
	return draw
}

// uniform draws from [0, 1).
func (d *randomSource) uniform() float64 {
	return float64(int64(d.source.Uint64()>>11)) / (1 << 53)
}

// cumulativeShares holds the running totals of the chances that a new node joins each group.
type cumulativeShares []float64

func newCumulativeShares(p []float64) (cumulativeShares, error) {
	if len(p) == 0 || len(p) > MaxGroups {
		return nil, fmt.Errorf("p must hold the shares of 1 to %d groups, not %d", MaxGroups, len(p))
	}
	totals := make(cumulativeShares, len(p))
	var total float64
	for k, share := range p {
		if !(share > 0) {
			return nil, fmt.Errorf("each share in p must be above 0, not %v", share)
		}
		total += share
		totals[k] = total
	}
	if math.Abs(total-1) > 1e-6 {
		return nil, fmt.Errorf("the shares in p must add up to 1, not %.7g", total)
	}
	totals[len(p)-1] = 1
	return totals, nil
}

func (o cumulativeShares) draw(random *randomSource) uint16 {
	group, _ := slices.BinarySearch(o, random.uniform())
	return uint16(group)
}

// names labels the groups so that they sort in order: A to Z, or G0001 onwards.
func (o cumulativeShares) names() []string {
	names := make([]string, len(o))
	for k := range names {
		if len(o) <= 26 {
			names[k] = string(rune('A' + k))
		} else {
			names[k] = fmt.Sprintf("G%04d", k+1)
		}
	}
	return names
}
