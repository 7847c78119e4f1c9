package jobs

import (
	"strings"
	"testing"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs/checks"
	"github.com/kindred/kindred/schemas"
)

func TestSettingsAfterAnUpgrade(t *testing.T) {
	const where = "edges.where=ref <> 'http://h:3000' and src < 1000 and mail not like '%@corp' and linked('host=h password=''x''')"
	// As results of schema 2 hold that config: with the default bounds of the time, and a gap in the SQL.
	published := &schemas.Run{Config: "edges: {table: t, where: ref <> 'http://h@corp'}\ntuning: {strength: 0.7}"}
	for key, value := range map[string]string{
		"edges.table": "t", "edges.where": "ref <> 'http://h@corp' and linked('host=h password=''')", "edges.directed": "false", "tuning.bounds": `["0.1", "10"]`, "tuning.strength": "0.7",
	} {
		published.Settings = append(published.Settings, schemas.Setting{Key: key, Value: value, Defining: true})
	}
	for _, test := range []struct {
		set      string
		directed bool
		want     string
	}{
		{set: where},
		{set: "tuning.bounds=[0.1, 10]"},
		{set: "tuning.bounds=[0.01, 100]", want: "tuning.bounds"},
		{set: "tuning.strength=", want: "tuning.strength"},
		{set: "tuning.affinity=1", want: "tuning.affinity"},
		{set: where + " and true", want: "edges.where"},
		{set: where, directed: true, want: "edges.directed"},
	} {
		document, err := config.Read(config.Options{Sets: []string{"edges.table=t", where, "tuning.strength=0.70", test.set}})
		if err != nil {
			t.Fatal(err)
		}
		tonight := &schemas.Record{Result: &schemas.Result{Input: schemas.Input{Directed: test.directed}}}
		if err := recordSettings(&tonight.Run, document); err != nil {
			t.Fatal(err)
		}
		recordInput(tonight)
		var changed []string
		for _, change := range checks.SettingChanges(published, &tonight.Run) {
			changed = append(changed, change.Key)
		}
		if got := strings.Join(changed, " "); got != test.want {
			t.Errorf("%s: the changes are %q, want %q", test.set, got, test.want)
		}
	}
}
