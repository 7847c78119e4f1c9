package postgres_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/postgres/pgtest"
	"github.com/kindred/kindred/schemas"
)

func TestTypes(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	url := server.NewDatabase(t)
	pgtest.Exec(t, url, `
		create extension citext; create type mood as enum ('glad', 'très triste'); create domain feeling as mood;
		create domain positive as bigint check (value > 0); create domain user_id as positive;
		create domain moment as timestamptz; alter database test1 set timezone = 'Asia/Tokyo'`)
	id := func(value string) connectors.Request { return edgeQuery(url, "select "+value+" as src, 1 as dst") }
	label := func(value string) connectors.Request {
		request := nodeTable(url, "")
		request.Query = "select 1 as id, " + value + " as label"
		return request
	}
	timed := func(value string, rules connectors.TimeRules) connectors.Request {
		request := edgeQuery(url, "select 1 as src, 2 as dst, "+value+" as ts")
		request.Times = rules
		return request
	}

	t.Run("ids and labels", func(t *testing.T) {
		for value, want := range map[string]string{
			"(-7)::int2": "-7", "2147483647": "2147483647", "(-5)::int4": "-5", "7::user_id": "7", "4294967295::oid": "4294967295",
			"9223372036854775807": "9223372036854775807", "'-9223372036854775808'::int8": "-9223372036854775808",
			"12345678901234567891": "12345678901234567891", "700::numeric(10,2)": "700", "0.00": "0", "-10.0": "-10",
			"7::float4": "7", "7e10::float8": "70000000000", "'NaN'::float8": "", "'NaN'::numeric": "",
			"'007'": "007", "'7'::varchar(9)": "7", "'NO'::char(5)": "NO", "'Ann'::citext": "Ann", "'x'::name": "x", `'y'::"char"`: "y",
			`E' a\tb\\ 日本'`: " a\tb\\ 日本", "''": "", "null::int": "", "null": "",
			"'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid": "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
			"'10.0.0.1'::inet": "10.0.0.1", "'10.0.0.1/8'::inet": "10.0.0.1/8", "'2001:db8::1'::inet": "2001:db8::1", "'10.1/16'::cidr": "10.1.0.0/16",
			"true": "true", "false": "false", "'très triste'::mood": "très triste", "'glad'::feeling": "glad", `'\x00ff'::bytea`: `\x00ff`,
		} {
			wantRows(t, id(value), want+",1")
			wantRows(t, label(value), "1,"+want)
		}
		for _, value := range []string{"1.10", "1.1::float4", "1.1::float8"} {
			wantRows(t, label(value), "1,1.1")
		}
		for value, want := range map[string]string{
			"1.50": "1.50 is not a whole number", "'Infinity'::numeric": "not a whole number", "1.5::float8": "not a whole number",
			"1e17::float8": "too large to be exact", "repeat('x', 16 * 1024 * 1024 + 1)": "16 MiB",
		} {
			wantRefused(t, id(value), `, row 1: column "src"`, want)
		}
		wantRefused(t, label(`'"NO"'::jsonb`), `nodes.group cannot be column "label", of type jsonb`)
		wantRefused(t, id("array[1]"), "of type integer[]")
		wantRefused(t, id("now()"), "of type timestamp with time zone")
	})

	t.Run("times", func(t *testing.T) {
		oslo, err := time.LoadLocation("Europe/Oslo")
		if err != nil {
			t.Fatal(err)
		}
		for value, want := range map[string]string{
			"timestamptz '2024-07-01 12:00:00.000001+00'": "2024-07-01T12:00:00.000001Z",
			"'1969-12-31 23:59:59+00'::moment":            "1969-12-31T23:59:59Z",
			"timestamp '2024-07-01 12:00'":                "2024-07-01T10:00:00Z",
			"date '1999-01-31'":                           "1999-01-30T23:00:00Z",
			"'2024-07-01T12:00:00Z'":                      "2024-07-01T12:00:00Z",

			"(-3)::int2": "-3", "5": "5", "1700000000000000001": "1700000000000000001", "7::numeric": "7",
			"2.5": "2.5", "2.5::float4": "2.5", "2.5::float8": "2.5",
			"null::date": "none", "date '-infinity'": "none", "timestamptz '-infinity'": "none", "'NaN'::float8": "none",
		} {
			wantRows(t, timed(value, connectors.TimeRules{Zone: oslo}), "1,2,"+want)
		}
		seconds := connectors.TimeRules{Unit: time.Second}
		wantRows(t, timed("86400", seconds), "1,2,1970-01-02T00:00:00Z")
		wantRows(t, timed("extract(epoch from timestamptz '2024-07-01 12:00:00.5+00')", seconds), "1,2,2024-07-01T12:00:00.5Z")
		for value, want := range map[string]string{
			"date 'infinity'": "infinity", "timestamp 'infinity'": "infinity", "'Infinity'::float8": "out of range",
			"timestamp '0002-01-01'": "outside the years", "timestamptz '294276-12-01'": "outside the years", "date '5874897-01-01'": "outside the years",
			"interval '1 day'": "of type interval", "true": "of type boolean",
		} {
			wantRefused(t, timed(value, connectors.TimeRules{}), `column "ts"`, want)
		}
	})

	t.Run("a bad value is located", func(t *testing.T) {
		query := "select i + (i = 9000)::int / 2.0 as src, i as dst from generate_series(1, 20000) i"
		wantRefused(t, edgeQuery(url, query), `, row 9000: column "src"`)
	})

	t.Run("a bad id is kept out of the record", func(t *testing.T) {
		for _, value := range []string{"876543.5", "'user876543'::text::int"} {
			_, err := load(t.Context(), id(value))
			if wantError(t, err, "876543"); err != nil && strings.Contains(schemas.WithoutQuote(err), "876543") {
				t.Errorf("%s would be stored", schemas.WithoutQuote(err))
			}
		}
	})

	t.Run("another encoding", func(t *testing.T) {
		pgtest.Exec(t, url, "create database latin encoding 'LATIN1' template template0")
		wantRows(t, edgeQuery(server.URL("latin"), fmt.Sprintf("select chr(%d), 'é'", 'Å')), "Å,é")
	})
}
