package schemas

import (
	"iter"
	"reflect"
	"strings"
	"time"

	"github.com/kindred/kindred/kpa"
)

// Record is a run together with what it found.
type Record struct {
	Run Run
	// Result is nil for a run that found nothing.
	Result *Result
}

// Table lays out one part of a [Record] in long form. The store and the
// exported files share these layouts.
type Table struct {
	Name   string
	Fields []Field
	// Rows yields a record's rows, reusing one slice.
	Rows func(*Record) iter.Seq[Row]
}

// Row holds a cell for each field, as database drivers take it: nil for NULL, or
// else of the Go type that the [FieldType] names.
type Row []any

// Field is a column of a [Table].
type Field struct {
	Name     string
	Type     FieldType
	Nullable bool
}

// FieldType says what a [Field] holds.
type FieldType uint8

// The field types.
const (
	TextField      FieldType = iota // string
	IntegerField                    // int64
	RealField                       // float64
	BooleanField                    // bool
	DateField                       // string, as 2006-01-02
	TimestampField                  // string, as [Timestamp] spells it
	MomentField                     // string, as a [kpa.Moment]
	JSONField                       // string
)

// Timestamp spells a time in UTC at a fixed width, so that text sorts as time does.
func Timestamp(t time.Time) string {
	return t.UTC().Format("2006-01-02T15:04:05.000000Z")
}

// FieldNames lists the names of the table's fields.
func (t Table) FieldNames() []string {
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	return names
}

// Stored returns a result table as the database holds it, with run_id in front.
func (t Table) Stored() Table { return t.keyedBy(2) }

// Labelled returns a result table as its view and its exported file show it,
// with graph, as_of and run_id in front.
func (t Table) Labelled() Table { return t.keyedBy(0) }

// keyedBy puts the fields of a [runKey], from the given one on, before the table's own.
func (t Table) keyedBy(first int) Table {
	keyFields := fieldsOf(reflect.TypeFor[runKey]())[first:]
	return Table{
		Name:   t.Name,
		Fields: append(keyFields, t.Fields...),
		Rows: func(record *Record) iter.Seq[Row] {
			return func(yield func(Row) bool) {
				row := appendCells(nil, reflect.ValueOf(keyOf(&record.Run)))[first:]
				for cells := range t.Rows(record) {
					row = append(row[:len(keyFields)], cells...)
					if !yield(row) {
						return
					}
				}
			}
		},
	}
}

// A row is declared as a struct whose fields are tagged with their column's name.
// Embedded structs are flattened, pointers may be NULL, and these types mark the rest.
type (
	// optional is text that is NULL when empty.
	optional string
	date     string
	jsonText string
)

// newTable makes a table whose columns are the fields of R.
func newTable[R any](name string, rows func(*Record) []R) Table {
	return Table{
		Name:   name,
		Fields: fieldsOf(reflect.TypeFor[R]()),
		Rows: func(record *Record) iter.Seq[Row] {
			return func(yield func(Row) bool) {
				var cells Row
				all := reflect.ValueOf(rows(record))
				for i := range all.Len() {
					if cells = appendCells(cells[:0], all.Index(i)); !yield(cells) {
						return
					}
				}
			}
		},
	}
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
}

func fieldsOf(row reflect.Type) (fields []Field) {
	for member := range row.Fields() {
		if member.Anonymous {
			fields = append(fields, fieldsOf(member.Type)...)
			continue
		}
		field := fieldTypes[member.Type]
		if member.Type.Kind() == reflect.Pointer {
			field = Field{Type: fieldTypes[member.Type.Elem()].Type, Nullable: true}
		}
		field.Name = member.Tag.Get("column")
		fields = append(fields, field)
	}
	return fields
}

func appendCells(cells Row, value reflect.Value) Row {
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			return append(cells, nil)
		}
		return appendCells(cells, value.Elem())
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
		return append(cells, storableText(value.String()))
	}
	if value.Type() == reflect.TypeFor[time.Time]() {
		return append(cells, Timestamp(value.Interface().(time.Time)))
	}
	for i := range value.NumField() { //nolint:modernize // Fields would decode the type anew for every row.
		cells = appendCells(cells, value.Field(i))
	}
	return cells
}

// storableText replaces what Postgres cannot hold. The reason for a failure
// may quote any bytes of a damaged file.
func storableText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
