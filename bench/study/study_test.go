package main

import (
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func quietLab() *lab { return &lab{seed: 1, progress: io.Discard} }

// The limits are wider than the study's own, since there are far fewer trials.
func TestASliceOfTheStudyAgreesWithThePaper(t *testing.T) {
	r := rerunPaper(quietLab(), 10)
	if r.lab.err != nil {
		t.Fatal(r.lab.err)
	}
	for name, test := range map[string]struct {
		findings  findings
		cases     int
		low, high float64
	}{
		"historical cover":         {r.historicalCover, 24, 0.9, 0.99},
		"snapshot cover":           {r.snapshotCover, 24, 0.9, 0.99},
		"false alarms":             {r.falseAlarms, 24, 0, 0.03},
		"MSE excess in Tables 1–5": {r.mseExcess, 96, -4, 0.5},
		"MSE ratio in Tables 6–7":  {r.mseRatio, 36, 0.5, 2},
	} {
		mean := sampleOf(test.findings, func(f finding) float64 { return f.value }).mean()
		if len(test.findings) != test.cases || !(mean >= test.low && mean <= test.high) {
			t.Errorf("%s averages %v in %d cases, want %v to %v in %d", name, mean, len(test.findings), test.low, test.high, test.cases)
		}
	}
	for _, table := range r.tables {
		if text := table.String(); strings.Contains(text, "NaN") || len(table.rows[0]) != len(table.header) {
			t.Errorf("a faulty table:\n%s", text)
		}
	}
}

func TestASliceOfTheStudyMeetsTheOtherTargets(t *testing.T) {
	l := quietLab()
	_, drop := studyDrop(l, 1)
	_, trees := studyTrees(l, []treeSize{{200_000, 1}})
	_, links := studySeveralLinks(l, 1)
	_, endings := studyEndings(l, 1)
	weights := studyWeights(l, 1)
	if l.err != nil {
		t.Fatal(l.err)
	}
	// One trial can judge no cover.
	for _, target := range []target{drop, trees, links[0], endings[0], endings[1], weights} {
		if !target.met {
			t.Errorf("%s: found %s", target.promise, target.found)
		}
	}
}

func TestTheoremFiveByHand(t *testing.T) {
	// Two equal groups at θ = ½ each carry ½ + ⅙ of information an edge.
	if got := (setting{theta: 0.5, p: []float64{0.5, 0.5}}).theoreticalMSE(); math.Abs(got-7.5e-5) > 1e-15 {
		t.Errorf("got %v, want 7.5e-5", got)
	}
}

func TestAMissedTargetNamesItsWorstCase(t *testing.T) {
	fine := findings{{"here", 0.95}}
	e := evidence{fine, findings{{"here", 0.95}, {"there", 0.9}}, findings{{"here", math.NaN()}}, fine, fine}
	text := targetTable(e.targets(10)).String()
	if !strings.Contains(text, "| 90.0% to 95.0% in 2 cases of 10 trials; 1 outside, the worst at there | **no** |") || strings.Count(text, "**no**") != 2 {
		t.Errorf("got:\n%s", text)
	}
}

func TestTrialsDoNotDependOnTheCores(t *testing.T) {
	seeds := func() []uint64 {
		return repeat(quietLab(), "row", 50, func(seed uint64) (uint64, error) { return seed, nil })
	}
	want := seeds()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if !slices.Equal(seeds(), want) {
		t.Error("one core gives other seeds")
	}
}

func TestAFailedTrialStopsTheStudy(t *testing.T) {
	l, fault := quietLab(), errors.New("fault")
	repeat(l, "first", 3, func(uint64) (int, error) { return 0, fault })
	if later := repeat(l, "second", 1, func(uint64) (int, error) { return 1, nil }); !errors.Is(l.err, fault) || later[0] != 0 {
		t.Errorf("got the error %v, and then the outcomes %v", l.err, later)
	}
}

func TestTheStudiesOfHubsAndRepeatsFillTheirTables(t *testing.T) {
	l := quietLab()
	hubs, _ := studyHubs(l, 1)
	repeats, _ := studyRepeats(l, 1)
	if l.err != nil {
		t.Fatal(l.err)
	}
	for _, table := range []table{hubs, repeats} {
		if text := table.String(); strings.Contains(text, "NaN") || len(table.rows[0]) != len(table.header) {
			t.Errorf("a faulty table:\n%s", text)
		}
	}
}
