package schemas

import (
	"slices"
	"strings"
)

// SettingChange is a setting that differs between two runs. A value is empty
// where the run had none.
type SettingChange struct {
	Key      string `json:"key"`
	Before   string `json:"before"`
	After    string `json:"after"`
	Defining bool   `json:"defining"`
}

// SettingChanges lists the settings that differ, sorted by key.
func SettingChanges(before, after []Setting) []SettingChange {
	value := func(settings []Setting, key string) string {
		if i := slices.IndexFunc(settings, func(setting Setting) bool { return setting.Key == key }); i >= 0 {
			return settings[i].Value
		}
		return ""
	}
	changes := []SettingChange{}
	for _, setting := range slices.Concat(after, before) {
		change := SettingChange{setting.Key, value(before, setting.Key), value(after, setting.Key), setting.Defining}
		if change.Before != change.After {
			changes = append(changes, change)
		}
	}
	slices.SortStableFunc(changes, func(a, b SettingChange) int { return strings.Compare(a.Key, b.Key) })
	return slices.CompactFunc(changes, func(a, b SettingChange) bool { return a.Key == b.Key })
}
