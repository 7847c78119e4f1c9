package schemas

import (
	"cmp"
	"database/sql/driver"
	"iter"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/kindred/kindred/kpa"
)

// These mark the columns that no plain Go type tells apart.
type (
	// optional is text that is NULL when empty.
	optional string
	date     string
	jsonText string
)

// newTable gives a table the fields of the struct R as its columns. Each is
// tagged with its column and doc, and one that is newer than the table comes last
// and has a tag since. A pointer may be NULL. An embedded struct is flattened,
// and its doc, if it has one, is that of its first column.
func newTable[R any](table Table, rows func(*Record) []R) Table {
	return listTable(table, rows, func(_ int, row *R) R { return *row })
}

// listTable is like newTable, but makes each row only as it is needed, from an
// entry of a list and its index. That suits a list that may be very long.
func listTable[E, R any](table Table, list func(*Record) []E, rowOf func(int, *E) R) Table {
	table.Fields = fieldsOf(reflect.TypeFor[R]())
	table.Rows = func(record *Record) iter.Seq[Row] {
		return func(yield func(Row) bool) {
			var cells Row
			var row R
			texts := textCells{}
			entries, value := list(record), reflect.ValueOf(&row).Elem()
			for i := range entries {
				row = rowOf(i, &entries[i])
				if cells = texts.appendCells(cells[:0], value); !yield(cells) {
					return
				}
			}
		}
	}
	return table
}

var fieldTypes = map[reflect.Type]Field{
	reflect.TypeFor[string]():     {Type: TextField},
	reflect.TypeFor[kpa.Status](): {Type: TextField},
	reflect.TypeFor[optional]():   {Type: TextField, Nullable: true},
	reflect.TypeFor[int64]():      {Type: IntegerField},
	reflect.TypeFor[float64]():    {Type: RealField},
	reflect.TypeFor[bool]():       {Type: BooleanField},
	reflect.TypeFor[date]():       {Type: DateField},
	reflect.TypeFor[time.Time]():  {Type: TimestampField},
	reflect.TypeFor[kpa.Moment](): {Type: MomentField, Nullable: true},
	reflect.TypeFor[jsonText]():   {Type: JSONField},
	reflect.TypeFor[[]byte]():     {Type: BytesField, Nullable: true},
}

func fieldsOf(row reflect.Type) (fields []Field) {
	for member := range row.Fields() {
		first := len(fields)
		if member.Anonymous {
			fields = append(fields, fieldsOf(member.Type)...)
		} else {
			fields = append(fields, fieldOf(member))
		}
		fields[first].Doc = cmp.Or(member.Tag.Get("doc"), fields[first].Doc)
		if since, err := strconv.Atoi(member.Tag.Get("since")); err == nil {
			// The rows of earlier runs have no value for it.
			for i := first; i < len(fields); i++ {
				fields[i].Since, fields[i].Nullable = since, true
			}
		}
	}
	return fields
}

func fieldOf(member reflect.StructField) Field {
	goType, isPointer := member.Type, member.Type.Kind() == reflect.Pointer
	if isPointer {
		goType = goType.Elem()
	}
	field, known := fieldTypes[goType]
	if !known {
		panic("no column can hold a " + member.Type.String())
	}
	field.Name, field.Nullable = member.Tag.Get("column"), field.Nullable || isPointer
	return field
}

// textCells keeps the first texts of a table as cells, since the names of the
// groups come up in a million rows.
type textCells map[string]driver.Value

func (t textCells) of(text string) driver.Value {
	const most = 4096
	cell, known := t[text]
	if !known {
		if cell = storableText(text); len(t) < most {
			t[text] = cell
		}
	}
	return cell
}

func (t textCells) appendCells(cells Row, value reflect.Value) Row {
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			return append(cells, nil)
		}
		return t.appendCells(cells, value.Elem())
	case reflect.Int64:
		return append(cells, value.Int())
	case reflect.Float64:
		return append(cells, value.Float())
	case reflect.Bool:
		return append(cells, value.Bool())
	case reflect.String:
		if value.Len() == 0 && fieldTypes[value.Type()].Nullable {
			return append(cells, nil)
		}
		// The row before is still there, and often has the same text.
		if len(cells) < cap(cells) && cells[:len(cells)+1][len(cells)] == value.String() {
			return cells[:len(cells)+1]
		}
		return append(cells, t.of(value.String()))
	}
	if value.Type() == reflect.TypeFor[time.Time]() {
		return append(cells, Timestamp(value.Interface().(time.Time)))
	}
	for i := range value.NumField() { //nolint:modernize // Fields would decode the type anew for every row.
		cells = t.appendCells(cells, value.Field(i))
	}
	return cells
}

// storableText replaces what Postgres cannot hold. The reason for a failure
// may quote any bytes of a damaged file.
func storableText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
