package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/connectors/text"
	"github.com/kindred/kindred/schemas"
)

// table is a source that Spark has as a view, with its columns chosen.
type table struct {
	request connectors.Request
	// Its Layout counts the columns of the view.
	connectors.Info
	columns []column
	// example quotes the ids in its first row.
	example string
	// password is the database's, if it has one.
	password string
	// text is nil unless the files are CSV.
	text *text.Form
	// files is empty for a database, and keys are the columns that their folders add.
	files listing
	keys  []string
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

func (c column) floatBits() int {
	if c.kind == "float" {
		return 32
	}
	return 64
}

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
		err = opened.explain(e.openFiles(ctx, opened))
	}
	if err != nil {
		return nil, err
	}
	return opened, opened.checkTypes()
}

func (t *table) view() string { return "$" + t.request.Of + "_source" }

// loader is the statement that makes the table's view, given a Spark data source
// and its options.
func (t *table) loader(format string, options ...string) string {
	return viewOfSource(t.view(), format, options...)
}

func viewOfSource(name, format string, options ...string) string {
	return fmt.Sprintf("CREATE OR REPLACE TEMPORARY VIEW %s USING %s OPTIONS (\n  %s)", name, format, strings.Join(options, ",\n  "))
}

func option(name, value string) string { return name + " " + spark.String(value) }

// load makes the table's view and lists its columns.
func (e *Engine) load(ctx context.Context, t *table, format string, options ...string) (err error) {
	if err := e.prepare(ctx, t.loader(format, options...), t.password); err != nil {
		return err
	}
	t.columns, err = e.columnsOf(ctx, t.view())
	return err
}

func (e *Engine) columnsOf(ctx context.Context, view string) (columns []column, err error) {
	err = e.query(ctx, "DESCRIBE QUERY TABLE "+view, func(row spark.Row) error {
		columns = append(columns, column{name: row.Text(0), kind: row.Text(1)})
		return nil
	})
	return columns, err
}

func (t *table) checkTypes() error {
	for _, role := range t.request.Decoded(t.Layout) {
		c, asked := t.column(role), t.request.Fields[role]
		fits := c.isInteger() || c.isFloat() || c.isDecimal() || c.isText() || c.kind == "date"
		if asked.Kind == schemas.Times && c.isDated() || asked.Kind != schemas.Times && c.kind == "boolean" {
			fits = true
		}
		if !fits && role == schemas.UnusedWeight {
			t.Layout[role] = connectors.Absent
		} else if !fits {
			return fmt.Errorf("%s: %s cannot be column %q, of type %s; choose another", t.Report.Name, asked.Setting, c.name, c.kind)
		}
	}
	return t.checkNanoseconds()
}

func (t *table) reads(role schemas.Role) bool { return t.request.Reads(t.Layout, role) }

func (t *table) setting(role schemas.Role) string { return t.request.Fields[role].Setting }

func (t *table) column(role schemas.Role) column { return t.columns[t.Layout[role]] }

// ref refers to a role's column by its place, so that no user's name is in the SQL.
func (t *table) ref(role schemas.Role) string { return fmt.Sprintf("c%d", t.Layout[role]+1) }

// scan selects from the table's rows.
func (t *table) scan(nonce string, selected []string) string {
	places := make([]string, len(t.columns))
	for i := range places {
		places[i] = fmt.Sprintf("c%d", i+1)
	}
	conditions := []string{spark.String(nonce) + " IS NOT NULL"}
	if t.text != nil {
		conditions = append(conditions, t.isRecord(places)...)
	}
	return fmt.Sprintf("SELECT\n  %s\nFROM %s AS source(%s)\nWHERE %s",
		strings.Join(selected, ",\n  "), t.view(), strings.Join(places, ", "), strings.Join(conditions, "\n  AND "))
}
