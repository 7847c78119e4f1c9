// Generate writes the quickstart's graph: half a year of friendships in a made-up app.
//
// Members favour the popular, friends of friends, and their own community, which
// they favour more from 1 May. Device has no effect, but goes with community. In the
// experiment's arm "explore" the pull of community is halved.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"
)

const edges, edgesPerMember, days, changeDay = 6000, 6, 182, 121

type community struct {
	name, usualDevice string
	// pull multiplies the odds of a link inside it, and appeal those of any link to it.
	size, pull, appeal float64
}

var communities = []community{
	{"music", "phone", 0.32, 3, 1.3},
	{"sport", "phone", 0.24, 3, 1},
	{"gaming", "console", 0.18, 9, 1},
	{"books", "tablet", 0.14, 4, 0.9},
	{"crafts", "tablet", 0.12, 3, 0.25},
}

var devices = []string{"phone", "console", "tablet"}

type member struct {
	*community
	arm     string
	friends []int
}

type app struct {
	*rand.Rand
	members      []member
	edges, nodes bytes.Buffer
}

func main() {
	a := grow()
	err := errors.Join(
		os.WriteFile("examples/quickstart/edges.csv", a.edges.Bytes(), 0o666),
		os.WriteFile("examples/quickstart/nodes.csv", a.nodes.Bytes(), 0o666))
	if err != nil {
		log.Fatal(err)
	}
}

func grow() *app {
	a := &app{Rand: rand.New(rand.NewPCG(1, 1))}
	a.edges.WriteString("src,dst,ts\n")
	a.nodes.WriteString("id,community,device,arm\n")
	a.join()
	start := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for i := range edges {
		source := a.IntN(len(a.members))
		if a.IntN(edgesPerMember) == 0 || 4*len(a.members[source].friends) >= len(a.members)-1 {
			source = a.join()
		}
		since := days * 24 * time.Hour / edges * time.Duration(i)
		target := a.choose(source, since >= changeDay*24*time.Hour)
		a.members[source].friends, a.members[target].friends = append(a.members[source].friends, target), append(a.members[target].friends, source)
		fmt.Fprintf(&a.edges, "%d,%d,%s\n", source, target, start.Add(since).Format(time.RFC3339))
	}
	return a
}

func (a *app) pick(weights []float64) int { return int(distuv.NewCategorical(weights, a).Rand()) }

func (a *app) join() (id int) {
	var sizes []float64
	for _, c := range communities {
		sizes = append(sizes, c.size)
	}
	m := member{community: &communities[a.pick(sizes)], arm: []string{"control", "explore"}[a.IntN(2)]}
	device := m.usualDevice
	if a.Float64() < 0.25 {
		device = devices[a.IntN(len(devices))]
	}
	fmt.Fprintf(&a.nodes, "%d,%s,%s,%s\n", len(a.members), m.name, device, m.arm)
	a.members = append(a.members, m)
	return len(a.members) - 1
}

func (a *app) choose(source int, changed bool) (target int) {
	from := &a.members[source]
	pull := from.pull
	if changed {
		pull *= 3.5
	}
	if from.arm == "explore" {
		pull /= 2
	}
	odds := slices.Repeat([]float64{1}, len(a.members))
	for _, friend := range from.friends {
		for _, theirs := range a.members[friend].friends {
			odds[theirs]++
		}
	}
	for i, to := range a.members {
		if odds[i] *= to.appeal * math.Sqrt(float64(1+len(to.friends))); to.community == from.community {
			odds[i] *= pull
		}
	}
	for _, linked := range append([]int{source}, from.friends...) {
		odds[linked] = 0
	}
	return a.pick(odds)
}
