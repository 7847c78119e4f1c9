package links_test

import (
	"fmt"
	"log"

	"github.com/kindred/kindred/kpa/links"
)

// Language has no effect here, but it goes with country, which has.
func ExampleHistory_FitModel() {
	rows, err := links.ChoiceProcess{
		Edges: 4000, LinksPerNode: 10, Labels: 5, Overlap: 0.7,
		Popularity: 0.5, Mutuals: 1.5, Reciprocal: 2, SameCountry: 1.5,
	}.Simulate(1)
	if err != nil {
		log.Fatal(err)
	}
	history, err := links.NewHistory(rows)
	if err != nil {
		log.Fatal(err)
	}
	model := history.FitModel(links.Options{})
	for _, term := range model.Terms {
		if term.Apparent != nil {
			fmt.Printf("%s looks like %.1f, and is between %.1f and %.1f\n", term.Name, *term.Apparent.Value, *term.Coefficient.Low, *term.Coefficient.High)
		}
	}
	for _, ranking := range model.Backtest {
		fmt.Printf("%s ranks %.0f%% of later targets in the first ten\n", ranking.Ranker, 100*ranking.HitsAt10)
	}
	// Output:
	// popularity looks like 0.8, and is between 0.4 and 0.5
	// same_country looks like 1.9, and is between 1.3 and 1.6
	// same_language looks like 1.1, and is between -0.1 and 0.2
	// popularity ranks 20% of later targets in the first ten
	// adamic_adar ranks 23% of later targets in the first ten
	// model ranks 39% of later targets in the first ten
}

// Popularity has no effect here, but appealing nodes stay ahead as if it had.
func ExampleHistory_FitFitness() {
	rows, err := links.FitnessProcess{Edges: 20_000, LinksPerNode: 10, Alpha: 0, Spread: 0.7, Directed: true}.Simulate(1)
	if err != nil {
		log.Fatal(err)
	}
	history, err := links.NewHistory(rows)
	if err != nil {
		log.Fatal(err)
	}
	fitness := history.FitFitness()
	fmt.Printf("α = %.1f, spread = %.1f\n", *fitness.Alpha.Value, *fitness.Spread.Value)
	// Output: α = 0.0, spread = 0.7
}
