package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kindred/kindred/jobs/checks"
	"github.com/kindred/kindred/jobs/findings"
	"github.com/kindred/kindred/schemas"
)

// comparison holds only what differs between two runs.
type comparison struct {
	Before   schemas.Run            `json:"before"`
	After    schemas.Run            `json:"after"`
	Settings []checks.SettingChange `json:"settings"`
	// Theta is nil unless both runs estimated it.
	Theta *findings.ThetaShift `json:"theta,omitempty"`
	// Counts and Estimates are of the whole graph, in a fixed order.
	Counts    []movement `json:"counts"`
	Estimates []movement `json:"estimates"`
	// Groups and Tuning start with the largest moves.
	Groups []movement `json:"groups"`
	Tuning []movement `json:"tuning"`
	// Groupings compares those that both sets have.
	Groupings       []*comparison `json:"groupings,omitempty"`
	GroupingsLost   []string      `json:"groupings_lost,omitempty"`
	GroupingsGained []string      `json:"groupings_gained,omitempty"`
	// bothFound is whether both runs have results, without which no figure is compared.
	bothFound bool
}

// figureKey names a figure, and the group, pair or bin that it is of.
type figureKey struct {
	Figure string `json:"figure"`
	Of     string `json:"of,omitempty"`
	To     string `json:"to,omitempty"`
}

type reading struct {
	figureKey
	value *float64
}

// movement has a nil side, and no Change, where a run lacks the figure.
type movement struct {
	figureKey
	Before *float64 `json:"before"`
	After  *float64 `json:"after"`
	Change *float64 `json:"change"`
}

// compareSets compares the first runs, and pairs the others by their grouping.
func compareSets(before, after schemas.Set) *comparison {
	c := compareRuns(before[0], after[0])
	gained := slices.Clone(after[1:])
	for _, was := range before[1:] {
		if i := slices.IndexFunc(gained, func(is *schemas.Record) bool { return is.Run.Grouping == was.Run.Grouping }); i >= 0 {
			c.Groupings = append(c.Groupings, compareRuns(was, gained[i]))
			gained = slices.Delete(gained, i, i+1)
		} else {
			c.GroupingsLost = append(c.GroupingsLost, was.Run.Grouping)
		}
	}
	for _, is := range gained {
		c.GroupingsGained = append(c.GroupingsGained, is.Run.Grouping)
	}
	return c
}

func compareRuns(before, after *schemas.Record) *comparison {
	bothFound := before.Result != nil && after.Result != nil
	moved := func(read func(*schemas.Result) []reading) []movement {
		if !bothFound {
			return []movement{}
		}
		return movements(read(before.Result), read(after.Result))
	}
	var theta *findings.ThetaShift
	if bothFound {
		theta = findings.CompareTheta(before.Result, after.Result)
	}
	return &comparison{
		Theta:  theta,
		Before: before.Run, After: after.Run, bothFound: bothFound,
		Settings:  checks.SettingChanges(&before.Run, &after.Run),
		Counts:    absentAsZero(moved(countReadings)),
		Estimates: moved(estimateReadings),
		Groups:    largestFirst(moved(groupReadings)),
		Tuning:    largestFirst(moved(tuningReadings)),
	}
}

const droppedPrefix = "dropped "

func countReadings(result *schemas.Result) (all []reading) {
	add := func(name string, count int64) {
		all = append(all, reading{figureKey{Figure: name}, new(float64(count))})
	}
	input := &result.Input
	add("rows", input.Rows)
	add("edges", input.Edges)
	add("scored edges", input.ScoredEdges)
	add("nodes", input.Nodes)
	add("groups", int64(len(result.Groups)))
	for _, dropped := range input.Dropped.Counts() {
		add(droppedPrefix+dropped.Reason, dropped.Rows)
	}
	if result.ChangePoint != nil {
		add("change points", int64(len(result.ChangePoint.Changes)))
	}
	return all
}

func estimateReadings(result *schemas.Result) (all []reading) {
	parameters := result.Parameters()
	// By name the historical figures come before the snapshot's, and only they follow the window.
	slices.SortStableFunc(parameters, func(a, b schemas.Parameter) int { return strings.Compare(a.Method, b.Method) })
	for _, p := range parameters {
		if p.Group == "" {
			all = append(all, reading{figureKey{Figure: p.Method + " " + p.Name}, p.Estimate.Value})
		}
	}
	if result.Tuning != nil {
		all = append(all, reading{figureKey{Figure: "tuning theta"}, result.Tuning.Theta.Value}, reading{figureKey{Figure: "recent theta"}, result.Tuning.RecentTheta})
	}
	return append(all, reading{figureKey{Figure: "unlabelled share"}, new(result.Input.UnlabelledShare())})
}

func groupReadings(result *schemas.Result) (all []reading) {
	for _, group := range result.Groups {
		share := float64(group.Degree) / float64(max(2*result.Input.Edges, 1))
		all = append(all, reading{figureKey{Figure: "degree share", Of: group.Name}, &share})
	}
	for _, p := range result.Parameters() {
		if p.Group != "" {
			all = append(all, reading{figureKey{Figure: p.Method + " " + p.Name, Of: p.Group}, p.Estimate.Value})
		}
	}
	return all
}

func tuningReadings(result *schemas.Result) (all []reading) {
	if result.Tuning == nil {
		return nil
	}
	inside := map[string]float64{}
	for _, pair := range result.Tuning.Pairs {
		if pair.SourceGroup == pair.TargetGroup {
			inside[pair.SourceGroup] = pair.Multiplier
		}
		all = append(all, reading{figureKey{"multiplier", pair.SourceGroup, pair.TargetGroup}, &pair.Multiplier})
	}
	for _, label := range result.Tuning.Groups {
		// Only a pooled label has one that is not its group's.
		if own := label.OwnMultiplier; own != nil && len(inside) > 0 && *own != inside[label.Group] {
			all = append(all, reading{figureKey{Figure: "own multiplier", Of: label.Label}, label.OwnMultiplier})
		}
	}
	if result.Links != nil {
		for _, term := range result.Links.Terms {
			all = append(all, reading{figureKey{Figure: "link weight", Of: term.Name}, &term.Weight})
		}
	}
	for _, bin := range result.Tuning.Degrees {
		all = append(all, reading{figureKey{Figure: "weight", Of: fmt.Sprint("degree ", bin.DegreeFrom)}, &bin.Weight})
	}
	return all
}

// movements pairs two runs' readings and keeps those that differ.
func movements(before, after []reading) []movement {
	all, places := []movement{}, map[figureKey]int{}
	for _, r := range before {
		places[r.figureKey] = len(all)
		all = append(all, movement{figureKey: r.figureKey, Before: r.value})
	}
	for _, r := range after {
		place, known := places[r.figureKey]
		if !known {
			place, all = len(all), append(all, movement{figureKey: r.figureKey})
		}
		m := &all[place]
		if m.After = r.value; m.Before != nil && m.After != nil {
			m.Change = new(*m.After - *m.Before)
		}
	}
	return slices.DeleteFunc(all, func(m movement) bool {
		return m.Before == nil && m.After == nil || m.Change != nil && *m.Change == 0
	})
}

// absentAsZero is for the counts, which leave out a reason that dropped no row.
func absentAsZero(moves []movement) []movement {
	for i, m := range moves {
		if strings.HasPrefix(m.Figure, droppedPrefix) {
			before, after := cmp.Or(m.Before, new(0.0)), cmp.Or(m.After, new(0.0))
			moves[i] = movement{m.figureKey, before, after, new(*after - *before)}
		}
	}
	return moves
}

// largestFirst ranks a figure that came or went by its size.
func largestFirst(moves []movement) []movement {
	size := func(m movement) float64 { return math.Abs(*cmp.Or(m.Change, m.Before, m.After)) }
	slices.SortStableFunc(moves, func(a, b movement) int { return cmp.Compare(size(b), size(a)) })
	return moves
}
