package store

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
	"github.com/kindred/kindred/schemas/schemastest"
)

// views lists the layouts that the current_ views must have.
func views() []schemas.Table {
	tables := []schemas.Table{schemas.RunsTable}
	for _, table := range schemas.ResultTables {
		tables = append(tables, table.Labelled())
	}
	return tables
}

// spellRows evens out how the drivers hand back dates, booleans and JSON.
func spellRows(fields []schemas.Field, rows []schemas.Row) (lines []string) {
	for _, row := range rows {
		var line []string
		for i, cell := range row {
			switch value := cell.(type) {
			case time.Time:
				if cell = schemas.Timestamp(value); fields[i].Type == schemas.DateField {
					cell = value.Format(time.DateOnly)
				}
			case []byte:
				cell = strings.ReplaceAll(string(value), " ", "")
			case int64:
				if fields[i].Type == schemas.BooleanField {
					cell = value == 1
				}
			}
			line = append(line, fmt.Sprintf("%[1]T %[1]v", cell))
		}
		lines = append(lines, strings.Join(line, " | "))
	}
	slices.Sort(lines)
	return lines
}

func wantViewsToShow(t *testing.T, reader consumer, record *schemas.Record) {
	t.Helper()
	for _, table := range views() {
		columns, got := reader.table("select * from current_"+table.Name+" where graph = $1", record.Run.Graph)
		if diff := cmp.Diff(table.FieldNames(), columns); diff != "" {
			t.Fatalf("the columns of current_%s:\n%s", table.Name, diff)
		}
		var want []schemas.Row
		for row := range table.Rows(record) {
			want = append(want, slices.Clone(row))
		}
		if diff := cmp.Diff(spellRows(table.Fields, want), spellRows(table.Fields, got)); diff != "" {
			t.Errorf("the rows of current_%s:\n%s", table.Name, diff)
		}
	}
}

func testRoundTrip(t *testing.T, results config.Results) {
	s := mustOpen(t, results, Write)
	record := night("b", 2)
	record.Result.Tuning.Pairs = schemastest.Pairs(12) // More than one statement holds.
	record.Result.Tuning.Groups[0].Label = `Côte d'Ivoire"); drop table runs; -- \N 東京`
	save(t, s, night("a", 1), always)
	save(t, s, record, always)
	save(t, s, night("c", 3), nil)
	save(t, s, schemastest.Record("d", "other", "2026-01-01"), always)

	_, loaded, err := mustOpen(t, results, Read).LoadSet(t.Context(), "b")
	must(t, err)
	if diff := cmp.Diff(record, loaded); diff != "" {
		t.Error(diff)
	}
	wantViewsToShow(t, newConsumer(t, results), record)
	wantStates(t, s, "c complete, b complete*, a complete, d complete*")
}

// testLayout holds each database's migrations in step with the schemas package.
func testLayout(t *testing.T, results config.Results) {
	mustOpen(t, results, Write)
	reader := newConsumer(t, results)
	columns := `select name, iif(type = 'INT', 'integer', lower(type)), iif("notnull", 'NO', 'YES') from pragma_table_info($1)`
	tables := `select name from sqlite_schema where type in ('table', 'view') and name not like 'current%'
		and name not like 'history%' and name not like 'packed%' order by 1`
	types := map[schemas.FieldType]string{schemas.IntegerField: "integer", schemas.RealField: "real", schemas.BooleanField: "integer"}
	if config.IsPostgres(results.To) {
		columns = `select column_name::text, udt_name::text, is_nullable::text from information_schema.columns
			where table_schema = 'kindred' and table_name = $1 order by ordinal_position`
		tables = `select tablename::text from pg_tables where schemaname = 'kindred' order by tablename`
		types = map[schemas.FieldType]string{
			schemas.IntegerField: "int8", schemas.RealField: "float8", schemas.BooleanField: "bool",
			schemas.DateField: "date", schemas.TimestampField: "timestamptz", schemas.JSONField: "jsonb",
		}
	}
	stored := []schemas.Table{schemas.RunsTable}
	for _, table := range schemas.ResultTables {
		stored = append(stored, table.Stored())
	}
	names := []string{"documents", "kindred_migrations", "leases", "publications", "published"}
	for _, table := range stored {
		var want []string
		for _, field := range table.Fields {
			sqlType, special := types[field.Type]
			if !special {
				sqlType = "text"
			}
			// A view declares no constraint.
			field.Nullable = field.Nullable || table.PackedSince > 0 && !config.IsPostgres(results.To)
			want = append(want, fmt.Sprint(field.Name, " ", sqlType, " ", map[bool]string{true: "YES", false: "NO"}[field.Nullable]))
		}
		if diff := cmp.Diff(want, strings.Split(reader.text(columns, table.Name), ", ")); diff != "" {
			t.Errorf("%s:\n%s", table.Name, diff)
		}
		names = append(names, table.Name)
	}
	slices.Sort(names)
	reader.want(tables, strings.Join(names, ", "))
}

func resultsPage(t *testing.T) string {
	page, err := os.ReadFile("../../docs/results.md")
	must(t, err)
	return string(page)
}

// documentedQuery makes the candidates table and returns the page's query on it.
func documentedQuery(t *testing.T, reader consumer) string {
	reader.do(`create table candidates (viewer_id integer, viewer_label text, candidate_id text, candidate_label text, degree integer, score integer)`)
	_, query, _ := strings.Cut(resultsPage(t), "```sql\n")
	query, _, _ = strings.Cut(query, "```")
	return query
}

func testReranking(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	drawn := documentedQuery(t, reader)
	query := strings.Replace(drawn, "/ abs(1.0 * random())", "", 1)
	reader.do(`insert into candidates values
		(1, 'NO', 'ada', 'SE', 0, 10), (1, 'NO', 'bo', 'FR', 9, 60), (1, 'NO', 'cy', 'NO', 10, 16), (1, 'NO', 'di', 'XX', 5000, 50),
		(2, 'FR', 'ada', 'SE', 0, 10), (3, null, 'bo', 'FR', 9, 60)`)
	reader.want(query, "1 bo 60, 1 di 50, 1 cy 16, 1 ada 10, 2 ada 10, 3 bo 60")
	// SQLite's random numbers are integers, and so is this score.
	reader.want("select count(*) from ("+drawn+") ranked where priority > 0", "6")

	tuned := func(id, graph string, scale float64) *schemas.Record {
		record := schemastest.Record(id, graph, "2027-01-01")
		tuning := record.Result.Tuning
		tuning.Groups = []schemas.LabelGroup{{Label: "FR", Group: "FR"}, {Label: "NO", Group: "nordics", OwnMultiplier: new(4 * scale)}, {Label: "SE", Group: "nordics"}}
		tuning.Pairs = []kpa.TuningPair{
			{SourceGroup: "FR", TargetGroup: "FR", Multiplier: 1.5 * scale},
			{SourceGroup: "FR", TargetGroup: "nordics", Multiplier: 0.5 * scale},
			{SourceGroup: "nordics", TargetGroup: "FR", Multiplier: 0.25 * scale},
			{SourceGroup: "nordics", TargetGroup: "nordics", Multiplier: 3 * scale},
		}
		tuning.Degrees = []kpa.TuningDegree{
			{DegreeTo: new(int64(2)), Weight: 2}, {DegreeFrom: 2, DegreeTo: new(int64(10)), Weight: 1}, {DegreeFrom: 10, Weight: 0.5},
		}
		return record
	}
	save(t, s, tuned("replaced", "follows_country", 7), always)
	save(t, s, tuned("published", "follows_country", 1), always)
	save(t, s, tuned("ad-hoc", "follows_country", 11), nil)
	save(t, s, tuned("other", "likes_country", 13), always)
	// ada 10·3·2, cy 16·4·½, di 50·1·½, bo 60·¼·1; then ada 10·½·2; then bo 60·1·1.
	reader.want(query, "1 ada 60, 1 cy 32, 1 di 25, 1 bo 15, 2 ada 10, 3 bo 60")
	// A ranker that knows only the pairs takes cy 16·3·½.
	const own = "coalesce(case when viewer.label = candidate.label then viewer.own_multiplier end, pair.multiplier)"
	reader.want(strings.Replace(query, own, "pair.multiplier", 1), "1 ada 60, 1 di 25, 1 cy 24, 1 bo 15, 2 ada 10, 3 bo 60")
	reader.want(`select count(*) from current_estimates where graph = 'follows_country' and as_of = '2027-01-01'
		and method = 'historical' and parameter = 'theta' and group_name is null`, "1")

	// Each of 40 viewers has 300 candidates, alike but for their labels: SE gets 3, and FR ¼.
	reader.do(`delete from candidates`)
	reader.do(`insert into candidates with recursive n(i) as (select 0 union all select i + 1 from n where i < 11999)
		select i / 300, 'NO', case when i % 3 = 0 then 'SE' else 'FR' end, case when i % 3 = 0 then 'SE' else 'FR' end, 5, 1 from n`)
	shown := map[string]int{}
	for i, row := range strings.Split(reader.text(drawn), ", ") {
		if i%300 < 30 {
			shown[strings.Fields(row)[1]]++
		}
	}
	// A seventh of the 1,200 places are due to FR, give or take 12. Without the draw it would get none.
	if shown["FR"] < 100 || shown["FR"] > 245 || shown["FR"]+shown["SE"] != 1200 {
		t.Errorf("the top 30 hold %v, want about 171 of FR", shown)
	}
}

// testIndexes checks that no view reads the rows of other runs.
func testIndexes(t *testing.T, results config.Results) {
	mustOpen(t, results, Write)
	reader := newConsumer(t, results)
	reader.SetMaxOpenConns(1)
	explain, scan := "explain query plan ", regexp.MustCompile(`SCAN (t|s|packed\w+)\b|AUTOMATIC|MATERIALIZE`)
	if config.IsPostgres(results.To) {
		reader.do(`set enable_seqscan = off`)
		explain, scan = "explain ", regexp.MustCompile(`Seq Scan on \w+ t`)
	}
	queries := []string{documentedQuery(t, reader)}
	for _, table := range views() {
		queries = append(queries, "select * from current_"+table.Name, "select * from current_"+table.Name+" where graph = 'g'")
	}
	for _, query := range queries {
		if plan := reader.text(explain + query); scan.MatchString(plan) {
			t.Errorf("%s\nis planned as %s", query, plan)
		}
	}
}
