package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/schemas"
)

// table is a source that Spark has as a view, with its columns chosen.
type table struct {
	request connectors.Request
	report  schemas.SourceReport
	// layout says which of the view's columns has each role.
	layout  connectors.Layout
	columns []column
	// password is the database's, if it has one.
	password string
	// delimited is set for CSV, and headed if it has a header.
	delimited, headed bool
	// nanosAsIntegers is set if a column of nanosecond timestamps, which Spark has
	// no type for, is among the integers.
	nanosAsIntegers bool
}

// column has a name, and a type as Spark spells it.
type column struct{ name, kind string }

func (c column) isInteger() bool {
	return slices.Contains([]string{"tinyint", "smallint", "int", "bigint"}, c.kind)
}

func (c column) isFloat() bool { return c.kind == "float" || c.kind == "double" }

func (c column) isDecimal() bool { return strings.HasPrefix(c.kind, "decimal") }

func (c column) isText() bool {
	return c.kind == "string" || c.kind == "binary" || strings.HasPrefix(c.kind, "varchar")
}

func (c column) isDated() bool { return c.kind == "date" || strings.HasPrefix(c.kind, "timestamp") }

func (e *Engine) openTable(ctx context.Context, request connectors.Request) (opened *table, err error) {
	opened = &table{request: request}
	if config.IsPostgres(request.From) {
		err = e.openPostgres(ctx, opened)
	} else {
		err = e.openFiles(ctx, opened)
	}
	if err != nil {
		return nil, err
	}
	return opened, opened.checkTypes()
}

func (t *table) view() string { return t.request.Of + "_source" }

// loader is the statement that makes the table's view, given a Spark data source
// and its options.
func (t *table) loader(format string, options ...string) string {
	return fmt.Sprintf("CREATE OR REPLACE TEMPORARY VIEW %s USING %s OPTIONS (\n  %s)", t.view(), format, strings.Join(options, ",\n  "))
}

func option(name, value string) string { return name + " " + spark.String(value) }

// load makes the table's view and lists its columns.
func (e *Engine) load(ctx context.Context, t *table, format string, options ...string) error {
	if err := e.prepare(ctx, t.loader(format, options...), t.password); err != nil {
		return err
	}
	t.columns = nil
	return e.query(ctx, "DESCRIBE QUERY TABLE "+t.view(), func(row spark.Row) error {
		t.columns = append(t.columns, column{name: row.Text(0), kind: row.Text(1)})
		return nil
	})
}

func (t *table) checkTypes() error {
	for role := range schemas.Roles {
		if !t.request.Reads(t.layout, role) {
			continue
		}
		c := t.column(role)
		fits := c.isInteger() || c.isFloat() || c.isDecimal() || c.isText() || c.kind == "date"
		if role == schemas.Time && c.isDated() || role != schemas.Time && c.kind == "boolean" {
			fits = true
		}
		if !fits {
			return fmt.Errorf("%s: %s cannot be column %q, of type %s; choose another", t.report.Name, role, c.name, c.kind)
		}
	}
	return t.checkNanoseconds()
}

func (t *table) column(role schemas.Role) column { return t.columns[t.layout[role]] }

// ref refers to a role's column by its place, so that no user's name is in the SQL.
func (t *table) ref(role schemas.Role) string { return fmt.Sprintf("c%d", t.layout[role]+1) }

// scan selects from the table's rows.
func (t *table) scan(nonce string, selected []string) string {
	places := make([]string, len(t.columns))
	for i := range places {
		places[i] = fmt.Sprintf("c%d", i+1)
	}
	conditions := []string{spark.String(nonce) + " IS NOT NULL"}
	if t.delimited {
		conditions = append(conditions, t.isRecord(places)...)
	}
	return fmt.Sprintf("SELECT\n  %s\nFROM %s AS source(%s)\nWHERE %s",
		strings.Join(selected, ",\n  "), t.view(), strings.Join(places, ", "), strings.Join(conditions, "\n  AND "))
}

// isRecord gives the conditions that leave out empty lines of fields, and the
// headers within files that were joined.
func (t *table) isRecord(places []string) []string {
	conditions := []string{"coalesce(" + strings.Join(places, ", ") + ") IS NOT NULL"}
	if !t.headed {
		return conditions
	}
	var alike []string
	for i, c := range t.columns {
		// A joined file's byte-order mark hides the quotes of its first name.
		field := fmt.Sprintf(`btrim(coalesce(%s, ''), '\uFEFF"')`, places[i])
		if slices.Contains(t.layout[:], i) {
			alike = append(alike, fmt.Sprintf("lower(%s) = lower(%s)", field, spark.String(c.name)))
		}
	}
	return append(conditions, "NOT ("+strings.Join(alike, " AND ")+")")
}

func rowCount(rows int64) string {
	if rows == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", rows)
}

// fault is something wrong with a table's rows, which [table.explain] places.
type fault struct{ error }

func (f fault) Unwrap() error { return f.error }

// explain names the table in an error from reading it.
func (t *table) explain(err error) error {
	failure, fromSpark := errors.AsType[*spark.Error](err)
	if _, inRows := errors.AsType[fault](err); !inRows && !fromSpark {
		return err
	}
	if fromSpark {
		if message, raised := failure.Condition("USER_RAISED_EXCEPTION"); raised {
			err = errors.New(message)
		} else if isMalformed(failure) {
			// Spark's own words would quote the row, whose ids must not be stored.
			place, _ := failure.Condition("FAILED_READ_FILE")
			err = fmt.Errorf("a row has the wrong number of fields, a stray quote, or a line break within quotes, which Spark cannot read; "+
				"check %s.delimiter, or find the line with engine: local. %s", t.request.Of, place)
		}
	}
	return fmt.Errorf("%s: %w", t.report.Name, err)
}

func isMalformed(failure *spark.Error) bool {
	_, malformed := failure.Condition("MALFORMED_")
	return malformed || slices.ContainsFunc(failure.Causes, func(cause string) bool { return strings.Contains(cause, "Unescaped quote") })
}
