package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
)

// SettingChange is a setting that differs between two runs. A value is empty
// where the run had none.
type SettingChange struct {
	Key      string `json:"key"`
	Before   string `json:"before"`
	After    string `json:"after"`
	Defining bool   `json:"defining"`
}

// SettingChanges lists the settings that differ, sorted by key. One that both
// configs leave to its default is no change, even if an upgrade moved that.
func SettingChanges(before, after *schemas.Run) []SettingChange {
	find := func(run *schemas.Run, key string) schemas.Setting {
		if i := slices.IndexFunc(run.Settings, func(setting schemas.Setting) bool { return setting.Key == key }); i >= 0 {
			return run.Settings[i]
		}
		return schemas.Setting{}
	}
	changes := []SettingChange{}
	for _, setting := range slices.Concat(after.Settings, before.Settings) {
		key := setting.Key
		was, is := find(before, key), find(after, key)
		same := was.Value == is.Value || is.Former != "" && was.Value == is.Former
		if !same && (!config.LeavesToDefault(before.Config, key) || !config.LeavesToDefault(after.Config, key)) {
			changes = append(changes, SettingChange{key, config.WithoutSecrets(key, was.Value), config.WithoutSecrets(key, is.Value), setting.Defining})
		}
	}
	slices.SortStableFunc(changes, func(a, b SettingChange) int { return strings.Compare(a.Key, b.Key) })
	return slices.CompactFunc(changes, func(a, b SettingChange) bool { return a.Key == b.Key })
}

func sameSettings(run Candidate, published *schemas.Record) schemas.Check {
	var changes []string
	for _, change := range SettingChanges(&published.Run, &run.Run) {
		if !change.Defining {
			continue
		}
		text := fmt.Sprintf("%s was %s and is %s", change.Key, cmp.Or(change.Before, "unset"), cmp.Or(change.After, "unset"))
		if change.Key == "edges.directed" {
			text += fmt.Sprintf(" (set edges.directed: %s to go on as before, or publish this run with --accept to change over)", change.Before)
		}
		changes = append(changes, text)
	}
	// A time column that was found by its name can vanish with no setting changed.
	if published.Result.Input.NewestEdge != "" && run.Result.Input.NewestEdge == "" && run.Run.Selected == "" {
		changes = append(changes, "the edges had times and now have none")
	}
	if len(changes) == 0 {
		return holds(true, "the settings that define the figures are those of the published run")
	}
	return holds(false, "settings that define the figures differ from the published run's: "+strings.Join(changes, ", "))
}
