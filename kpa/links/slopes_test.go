package links

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
)

// The errors rest on the information, which a fit can get wrong and still converge.
func TestFitnessSlopesMatchDifferences(t *testing.T) {
	rows, err := FitnessProcess{Edges: 1000, LinksPerNode: 5, Alpha: 0.5, Spread: 0.7}.Simulate(1)
	if err != nil {
		t.Fatal(err)
	}
	h, err := NewHistory(rows)
	if err != nil {
		t.Fatal(err)
	}
	fit, x := newFitnessFit(h)
	maximise(fit.at, x, 0)
	central, information := &fd.Settings{Formula: fd.Central, Step: 1e-4}, fit.at(x).information
	for i, slope := range fd.Gradient(nil, func(x []float64) float64 { return fit.at(x).value }, x, central) {
		if math.Abs(slope) > 0.01 {
			t.Errorf("the slope in parameter %d is %v at the maximum", i, slope)
		}
		for j, curve := range fd.Gradient(nil, func(x []float64) float64 { return fit.at(x).gradient[i] }, x, central) {
			if math.Abs(curve+information.At(i, j)) > 0.01 {
				t.Errorf("information[%d][%d] = %v, want %v", i, j, information.At(i, j), -curve)
			}
		}
	}
}
