// Package schemastest makes records for the tests of what stores and exports them.
package schemastest

import (
	"fmt"
	"reflect"
	"time"

	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

// Record returns a complete run of a graph, started at noon on its as-of day.
// Its result is filled in to the last field, even one added later: no list
// is empty, and every number and text is different.
func Record(id, graph, asOf string) *schemas.Record {
	day, _ := time.Parse(time.DateOnly, asOf)
	started := day.Add(12 * time.Hour)
	record := &schemas.Record{Run: schemas.Run{
		ID: id, Graph: graph, AsOf: &asOf, Status: schemas.Complete, StartedAt: started, ReadAt: new(started.Add(time.Second)),
		Version:  "v1.0.0",
		Config:   "edges:\n  from: ${SOCIAL_DB}\n",
		Settings: []schemas.Setting{{Key: "edges.directed", Value: "false", Defining: true}, {Key: "timeout", Value: "1h"}},
		Timings:  []schemas.StepTiming{{Step: "read", Seconds: 1.5}},
	}}
	fill(reflect.ValueOf(&record.Result).Elem(), new(1000))
	record.Result.RunID, record.Result.Graph, record.Result.AsOf = id, graph, &asOf
	// There is one more segment than there are changes.
	points := record.Result.ChangePoint
	points.Changes = points.Changes[:1]
	// A contrast names values of its slice.
	for i, value := range record.Result.Slices {
		contrast := &record.Result.Contrasts[i]
		contrast.Slice, contrast.Value, contrast.Baseline = value.Slice, value.Value, value.Value
	}
	return record
}

func fill(value reflect.Value, counter *int) {
	*counter++
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), counter)
	case reflect.Struct:
		for field, member := range value.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				fill(member, counter)
			}
		}
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		fill(value.Index(0), counter)
		fill(value.Index(1), counter)
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Int, reflect.Int64:
		value.SetInt(int64(*counter))
	case reflect.Float64:
		value.SetFloat(float64(*counter) + 1.0/3)
	case reflect.String:
		format := "text %d"
		if value.Type() == reflect.TypeFor[kpa.Moment]() {
			format = "-%d"
		}
		value.SetString(fmt.Sprintf(format, *counter))
	}
}

// Pairs returns a tuning pair for each ordered pair of so many groups.
func Pairs(groups int) (pairs []kpa.TuningPair) {
	for k := range groups {
		for l := range groups {
			pairs = append(pairs, kpa.TuningPair{
				SourceGroup: fmt.Sprintf("group %03d", k), TargetGroup: fmt.Sprintf("group %03d", l),
				Share: 1 / float64(groups), Multiplier: float64(k+1) / float64(l+1),
			})
		}
	}
	return pairs
}
