package config_test

import (
	"testing"

	"github.com/kindred/kindred/config"
)

// FuzzConfig holds that what a run stores of a valid config can be read again.
func FuzzConfig(f *testing.F) {
	f.Add(several, "window.last=90d")
	f.Add("edges: {from: 'postgres://u:p@h/d?sslmode=disable', query: \"select dblink('password=x') -- ${A:-b}\"}", "groups.keep=[NO, SE]")
	f.Fuzz(func(t *testing.T, yaml, set string) {
		document, err := config.Read(config.Options{File: write(t, yaml), Sets: []string{set}})
		if err != nil {
			return
		}
		settings, err := document.Resolve("2026-01-31")
		if err != nil {
			return
		}
		for _, grouping := range append(settings.Groupings, config.Grouping{}) {
			if _, err := document.Record(grouping.Name); err != nil {
				t.Errorf("recording %q: %v", grouping.Name, err)
			}
		}
		stored, err := document.YAML()
		if err == nil {
			_, err = config.Repeat(stored, nil)
		}
		if err != nil {
			t.Errorf("%v in\n%s", err, stored)
		}
	})
}
