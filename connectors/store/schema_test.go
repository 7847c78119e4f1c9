package store

import (
	"errors"
	"strings"
	"testing"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
)

// openNextVersion opens a store as a program with one more migration would.
func openNextVersion(t *testing.T, results config.Results, access Access, migration string) error {
	d, err := dialectFor(results)
	must(t, err)
	s, err := open(t.Context(), d, append(d.scripts(), migration), access)
	if err != nil {
		return err
	}
	return s.Close()
}

// addColumn is a migration written as the migrations package prescribes.
func addColumn(results config.Results) string {
	migration := `alter table tuning_degrees add column lift double precision;`
	if config.IsPostgres(results.To) {
		migration += `create or replace view current_tuning_degrees as
			select p.graph, p.as_of, t.* from published p join tuning_degrees t on t.run_id = p.run_id;`
	}
	return migration
}

func testNoStore(t *testing.T, results config.Results) {
	for range 2 { // The first round must not have created it.
		if description, err := Probe(t.Context(), results); err != nil || !strings.Contains(description, "will create") {
			t.Errorf("Probe = %q, %v", description, err)
		}
		for _, access := range []Access{Read, Amend} {
			if _, err := Open(t.Context(), results, access); !errors.Is(err, ErrNoStore) {
				t.Errorf("access %d: got %v, want ErrNoStore", access, err)
			}
		}
	}
	mustOpen(t, results, Write)
	if description, err := Probe(t.Context(), results); err != nil || !strings.Contains(description, "at schema version") {
		t.Errorf("Probe = %q, %v", description, err)
	}
}

func testVersions(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	save(t, s, night("a", 1), always)
	reader.do(`create view mine as select run_id, weight from current_tuning_degrees`)

	for _, access := range []Access{Read, Amend, Write} {
		wantError(t, openNextVersion(t, results, access, addColumn(results)), "run kindred migrate")
	}
	wantError(t, openNextVersion(t, results, Upgrade, addColumn(results)+"select nonsense"), "nonsense")
	wantStates(t, s, "a complete*")

	must(t, openNextVersion(t, results, Upgrade, addColumn(results)))
	must(t, openNextVersion(t, results, Read, addColumn(results)))
	reader.want(`select count(*), count(lift) from current_tuning_degrees`, "2 0")
	reader.want(`select distinct run_id from mine`, "a")

	for _, access := range []Access{Read, Amend, Write, Upgrade} {
		_, err := Open(t.Context(), results, access)
		wantError(t, err, "newer than this kindred")
	}
	_, err := Probe(t.Context(), results)
	wantError(t, err, "newer than this kindred")
	// So does a run that was under way.
	wantError(t, s.Finish(t.Context(), schemas.Set{night("b", 2)}, always), "newer than this kindred")
}
