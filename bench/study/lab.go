package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"

	"github.com/schollz/progressbar/v3"
	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/kindred/kindred/kpa"
)

// lab runs trials. Once one has failed it runs no more, and keeps the error.
type lab struct {
	seed     uint64
	progress io.Writer
	err      error
}

// repeat runs a trial on every core. Its seeds depend only on the lab's and on
// the name, so no figure changes with the cores or with the other rows.
func repeat[Outcome any](l *lab, name string, trials int, trial func(seed uint64) (Outcome, error)) []Outcome {
	outcomes := make([]Outcome, trials)
	if l.err != nil {
		return outcomes
	}
	bar := progressbar.NewOptions(trials, progressbar.OptionSetWriter(l.progress), progressbar.OptionSetDescription(name),
		progressbar.OptionClearOnFinish())
	firstSeed := xxh3.HashStringSeed(name, l.seed)
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range outcomes {
		workers.Go(func() (err error) {
			outcomes[i], err = trial(firstSeed + uint64(i))
			return errors.Join(err, bar.Add(1))
		})
	}
	if err := workers.Wait(); err != nil {
		l.err = fmt.Errorf("%s: %w", name, err)
	}
	return outcomes
}

// sample holds one number from each trial.
type sample []float64

func mapped[Outcome, Part any](outcomes []Outcome, part func(Outcome) Part) []Part {
	parts := make([]Part, len(outcomes))
	for i, outcome := range outcomes {
		parts[i] = part(outcome)
	}
	return parts
}

func sampleOf[Outcome any](outcomes []Outcome, number func(Outcome) float64) sample {
	return mapped(outcomes, number)
}

func shareOf[Outcome any](outcomes []Outcome, holds func(Outcome) bool) float64 {
	var count float64
	for _, outcome := range outcomes {
		if holds(outcome) {
			count++
		}
	}
	return count / float64(len(outcomes))
}

func (s sample) mean() float64   { return stat.Mean(s, nil) }
func (s sample) stdDev() float64 { return stat.StdDev(s, nil) }

func (s sample) median() float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	return stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(s)), nil)
}

func (s sample) squaredErrors(truth float64) sample {
	return sampleOf(s, func(x float64) float64 { return (x - truth) * (x - truth) })
}

func (s sample) worstError(truth float64) (worst float64) {
	for _, x := range s {
		worst = max(worst, math.Abs(x-truth))
	}
	return worst
}

// reading is an estimate as the study scores it. A missing number is NaN, which
// covers nothing and shows in every mean.
type reading struct{ value, stdError, low, high float64 }

func read(e kpa.Estimate) reading {
	return reading{orNaN(e.Value), orNaN(e.StdError), orNaN(e.Low), orNaN(e.High)}
}

func orNaN(number *float64) float64 {
	if number == nil {
		return math.NaN()
	}
	return *number
}

func (r reading) covers(truth float64) bool { return r.low <= truth && truth <= r.high }

func cover(readings []reading, truth float64) float64 {
	return shareOf(readings, func(r reading) bool { return r.covers(truth) })
}

func values(readings []reading) sample {
	return sampleOf(readings, func(r reading) float64 { return r.value })
}
