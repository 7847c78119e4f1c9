package schemas_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
	"github.com/kindred/kindred/schemas/schemastest"
)

// A field added to a result needs a column, and a migration.
func TestEveryFigureReachesATable(t *testing.T) {
	record := schemastest.Record("id", "graph", "2027-01-01")
	var cells strings.Builder
	for _, table := range append([]schemas.Table{schemas.RunsTable}, schemas.ResultTables...) {
		for row := range table.Rows(record) {
			fmt.Fprintln(&cells, row...)
		}
	}
	// Every number and text in the record has four digits of its own.
	mark := regexp.MustCompile(`[\s:"-](\d{4})\b`)
	stored := map[string]bool{}
	for _, found := range mark.FindAllStringSubmatch(" "+cells.String(), -1) {
		stored[found[1]] = true
	}
	// These are no findings, but what a forecast and a report start from.
	record.Result.Tuning.Basis, record.Result.DistinctPairs = nil, nil
	document, err := json.MarshalIndent(record.Result, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(document)) {
		if found := mark.FindStringSubmatch(line); found != nil && !stored[found[1]] {
			t.Errorf("no table holds %s", strings.TrimSpace(line))
		}
	}
}

func tableNamed(name string) schemas.Table {
	return schemas.ResultTables[slices.IndexFunc(schemas.ResultTables, func(t schemas.Table) bool { return t.Name == name })]
}

func TestTheViewsThatConsumersStartFrom(t *testing.T) {
	record := &schemas.Record{
		Run: schemas.Run{ID: "r", Graph: "g", AsOf: new("2027-01-01")},
		Result: &schemas.Result{
			Historical: &kpa.Historical{
				Theta:  kpa.Estimate{Value: new(0.5), Low: new(0.4), High: new(0.6), StdError: new(0.01), RobustStdError: new(0.05), Status: kpa.OK},
				Q:      kpa.Estimate{Status: kpa.Undefined, Reason: "why"},
				Groups: []kpa.HistoricalGroup{{Name: "north", P: kpa.Estimate{Value: new(1.0), Status: kpa.AtBound}}},
			},
			Tuning: &schemas.Tuning{
				Groups: []schemas.LabelGroup{{Label: "NO", Group: "north"}},
				Tuning: kpa.Tuning{
					Pairs:   []kpa.TuningPair{{SourceGroup: "north", TargetGroup: "south", Share: 0.2, Multiplier: 0.7}},
					Degrees: []kpa.TuningDegree{{DegreeFrom: 8, Preference: 4, Weight: 0.5}},
				},
			},
		},
	}
	for name, want := range map[string][]string{
		"estimates": {
			"[graph as_of run_id method parameter group_name value low high status std_error robust_std_error reason]",
			"[g 2027-01-01 r historical theta <nil> 0.5 0.4 0.6 ok 0.01 0.05 <nil>]",
			"[g 2027-01-01 r historical q <nil> <nil> <nil> <nil> undefined <nil> <nil> why]",
			"[g 2027-01-01 r historical homophily_p_value <nil> <nil> <nil> <nil> undefined <nil> <nil> <nil>]",
			"[g 2027-01-01 r historical p north 1 <nil> <nil> at_bound <nil> <nil> <nil>]",
		},
		"tuning_groups":  {"[graph as_of run_id label group_name own_multiplier]", "[g 2027-01-01 r NO north <nil>]"},
		"tuning_pairs":   {"[graph as_of run_id source_group target_group share multiplier]", "[g 2027-01-01 r north south 0.2 0.7]"},
		"tuning_degrees": {"[graph as_of run_id degree_from degree_to preference weight]", "[g 2027-01-01 r 8 <nil> 4 0.5]"},
	} {
		table := tableNamed(name).Labelled()
		got := []string{fmt.Sprint(table.FieldNames())}
		for row := range table.Rows(record) {
			got = append(got, fmt.Sprint(row))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
