package links_test

import (
	"testing"

	"github.com/kindred/kindred/kpa/links"
)

// The values are printed by testdata/clogit.R.
func TestEqualsClogit(t *testing.T) {
	for _, test := range []struct {
		directed bool
		choices  int64
		want     []float64
	}{
		{true, 168, []float64{0.2103136, -0.0384326, -0.2153929, -0.1246625, 0.5406141, 0.8223888, -0.1335312}},
		{false, 274, []float64{0.1563047, 0.0247088, -0.1375826, -0.1045909, 0.9089465, -0.1971939}},
	} {
		model := history(t, smallGraph(t, test.directed)).FitModel(links.Options{Draws: links.AllCandidates, NoRidge: true})
		if model.Choices != test.choices || len(model.Terms) != len(test.want) {
			t.Fatalf("directed = %v: %d choices and %d terms, want %d and %d", test.directed, model.Choices, len(model.Terms), test.choices, len(test.want))
		}
		for i, term := range model.Terms {
			wantNear(t, term.Name, term.Coefficient, test.want[i], 2e-5)
		}
	}
}
