package jobs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
)

// recordSettings gives a run its config, and the settings that define it.
func recordSettings(run *schemas.Run, document *config.Document) error {
	values, err := document.Record(run.Grouping)
	if err != nil {
		return err
	}
	for _, value := range values {
		run.Settings = append(run.Settings, schemas.Setting{Key: value.Key.Name, Value: value.Value, Defining: value.Key.Defining, Former: value.Former})
	}
	run.Config, err = document.YAML()
	return err
}

// recordInput adds the settings that the config may leave to the sources.
func recordInput(record *schemas.Record) {
	input := &record.Result.Input
	settings := []schemas.Setting{{Key: "edges.directed", Value: strconv.FormatBool(input.Directed), Defining: true}}
	for _, source := range input.Sources {
		if source.Version != nil {
			settings = append(settings, schemas.Setting{Key: source.Of + ".version", Value: strconv.FormatInt(*source.Version, 10)})
		}
	}
	settings = append(settings, record.Run.Settings...)
	slices.SortStableFunc(settings, func(a, b schemas.Setting) int { return strings.Compare(a.Key, b.Key) })
	record.Run.Settings = slices.CompactFunc(settings, func(a, b schemas.Setting) bool { return a.Key == b.Key })
}
