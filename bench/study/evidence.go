package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// evidence gathers, across the paper's tables, the figures that have a target.
type evidence struct {
	historicalCover, snapshotCover, falseAlarms findings
	// mseExcess is in standard errors, for Tables 1 to 5; mseRatio is ours over
	// the paper's, for Tables 6 and 7.
	mseExcess, mseRatio findings
}

type finding struct {
	where string
	value float64
}

type findings []finding

func (f *findings) add(where string, value float64) { *f = append(*f, finding{where, value}) }

func (f findings) extremes() (lowest, highest finding) {
	byValue := func(a, b finding) int { return cmp.Compare(a.value, b.value) }
	return slices.MinFunc(f, byValue), slices.MaxFunc(f, byValue)
}

// outside counts the findings that are not in [low, high].
func (f findings) outside(low, high float64) (count int) {
	for _, finding := range f {
		if !(finding.value >= low && finding.value <= high) {
			count++
		}
	}
	return count
}

// compareMSE keeps the evidence on one of Tables 1 to 5, and returns its cell.
func (e *evidence) compareMSE(where string, estimates sample, truth, published float64) string {
	squares := estimates.squaredErrors(truth)
	e.mseExcess.add(where, excess(squares, published))
	return besideMSE(squares.mean(), published)
}

// excess is how far a sample's mean lies above a published one, in standard
// errors of the difference. Both samples are taken to have the spread of ours.
func excess(ours sample, published float64) float64 {
	return (ours.mean() - published) / (ours.stdDev() * math.Sqrt(1/float64(len(ours))+1.0/publishedTrials))
}

// judge says whether all the findings lie in [low, high].
func (f findings) judge(promise string, trials int, low, high float64, format func(float64) string) target {
	lowest, highest := f.extremes()
	found := fmt.Sprintf("%s to %s in %d cases of %d trials", format(lowest.value), format(highest.value), len(f), trials)
	missed := f.outside(low, high)
	if missed > 0 {
		worst := highest
		if !(lowest.value >= low) {
			worst = lowest
		}
		found += fmt.Sprintf("; %d outside, the worst at %s", missed, worst.where)
	}
	return target{promise, found, missed == 0}
}

func (e *evidence) targets(trials int) []target {
	return []target{
		e.historicalCover.judge("95% intervals of the historical θ cover 93–97%", trials, 0.93, 0.97, percent),
		e.snapshotCover.judge("95% intervals of the snapshot θ cover 93–97%", trials, 0.93, 0.97, percent),
		e.falseAlarms.judge("With no change, at most 3% of runs accept one", trials, 0, 0.03, percent),
		e.mseExcess.judge("MSEs are at most 3 standard errors above Tables 1 to 5", trials, math.Inf(-1), 3, plain),
		e.mseRatio.judge("MSEs are at most twice those of Tables 6 and 7", trials, 0, 2, plain),
	}
}
