package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/config"
)

// releasedScripts returns the SQL of the migrations that users have had.
func releasedScripts(t *testing.T, results config.Results) (scripts []string) {
	folder := "sqlite"
	if config.IsPostgres(results.To) {
		folder = "postgres"
	}
	paths, err := filepath.Glob("testdata/released/" + folder + "/*.sql")
	must(t, err)
	for _, path := range paths {
		script, err := os.ReadFile(path)
		must(t, err)
		scripts = append(scripts, string(script))
	}
	return scripts
}

// catalogue describes every table, view, column, key and index.
func catalogue(t *testing.T, results config.Results) []string {
	query := `select name || ' ' || sql from sqlite_schema where sql is not null order by name`
	if config.IsPostgres(results.To) {
		query = `select concat_ws(' ', table_name, ordinal_position, column_name, udt_name, is_nullable)
				from information_schema.columns where table_schema = current_schema
			union all select viewname || definition from pg_views where schemaname = current_schema
			union all select replace(indexdef, current_schema || '.', '') from pg_indexes where schemaname = current_schema
			union all select conname || pg_get_constraintdef(oid) from pg_constraint where connamespace = current_schema::regnamespace
			order by 1`
	}
	var lines []string
	_, rows := newConsumer(t, results).table(query)
	for _, row := range rows {
		lines = append(lines, strings.Join(strings.Fields(row[0].(string)), ""))
	}
	return lines
}

// testReleasedMigrations fails if a released table is changed other than by a new version.
func testReleasedMigrations(t *testing.T, results config.Results) {
	build := func(name string, scripts []string) config.Results {
		place := config.Results{To: results.To, Schema: name}
		if !config.IsPostgres(results.To) {
			place = newFile(t)
		}
		d, err := dialectFor(place)
		must(t, err)
		s, err := open(t.Context(), d, scripts, Write)
		must(t, err)
		must(t, s.Close())
		return place
	}
	d, err := dialectFor(results)
	must(t, err)
	released := releasedScripts(t, results)
	if diff := cmp.Diff(catalogue(t, build("released", released)), catalogue(t, build("derived", d.scripts()[:len(released)]))); diff != "" {
		t.Errorf("the definitions no longer give the released schema; tag what is new with its version:\n%s", diff)
	}

	old := build("old", released[:2])
	reader := newConsumer(t, old)
	reader.do(`create view mine as select label from current_tuning_groups join current_runs using (run_id) join tuning_pairs using (run_id)`)
	if config.IsPostgres(results.To) {
		reader.do(`grant select on current_runs, current_tuning_groups, current_tuning_pairs to public`)
	}
	if description, err := Probe(t.Context(), old); err != nil || !strings.Contains(description, "version 2; run --publish or migrate upgrades") {
		t.Errorf("Probe = %q, %v", description, err)
	}
	record := save(t, mustOpen(t, old, Upgrade), night("a", 1), always)
	wantViewsToShow(t, reader, record)
	reader.want(`select count(*) from mine`, "4")
	if config.IsPostgres(results.To) {
		reader.want(`select count(*) from information_schema.table_privileges where table_schema = 'old' and grantee = 'PUBLIC'`, "3")
	}
}

func testHistoryViews(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	save(t, s, night("a", 1), always)
	save(t, s, night("b", 2), always)
	save(t, s, night("b-again", 2), always)
	save(t, s, night("unpublished", 3), nil)
	const days = `select distinct cast(as_of as text), run_id from history_estimates where graph = 'follows' order by 1`
	reader.want(days, "2027-01-01 a, 2027-01-02 b-again")
	_, err := s.Publish(t.Context(), "b", false)
	must(t, err)
	reader.want(days, "2027-01-01 a, 2027-01-02 b")
	recipes, err := os.ReadFile("../../docs/recipes.md")
	must(t, err)
	for i, block := range strings.Split(string(recipes), "```sql\n")[1:] {
		query, _, _ := strings.Cut(block, "```")
		if _, rows := reader.table(query); len(rows) != []int{2, 1}[i] {
			t.Errorf("%sgives %v", query, rows)
		}
	}
	const order = ` order by method, parameter, group_name`
	reader.want(`select * from history_estimates where as_of = '2027-01-02'`+order, reader.text(`select * from current_estimates`+order))
}
