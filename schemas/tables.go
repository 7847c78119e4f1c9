package schemas

import (
	"iter"
	"reflect"
	"time"
)

// Record is a run together with what it found.
type Record struct {
	Run Run
	// Result is nil for a run that found nothing.
	Result *Result
	// Mismatch explains a rejection by quoting ids, so it is shown and never stored.
	Mismatch string
}

// Table lays out one part of a [Record] in long form. The migrations, the views,
// the exported files and the manual's list of tables all follow from it.
type Table struct {
	Name string
	// Doc becomes its comment in Postgres.
	Doc string
	// Since is the schema version that added it, and HistorySince the one that
	// gave it a history_ view, if any did.
	Since, HistorySince int
	// PackedSince is the version from which SQLite packs it, as suits a table whose
	// first columns and key are source_group and target_group.
	PackedSince int
	// Key lists the columns that tell a run's rows apart, as in "slice, value".
	// If they may repeat or be NULL, list them in Index instead. A table with
	// neither has one row for a run.
	Key, Index string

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
	Doc      string
	// Since is the schema version that added it to an older table; otherwise 0.
	Since int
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
	MomentField                     // string, as a kpa.Moment
	JSONField                       // string
	BytesField                      // []byte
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
	keyFields, rows := fieldsOf(reflect.TypeFor[runKey]())[first:], t.Rows
	t.Fields = append(keyFields, t.Fields...)
	t.Rows = func(record *Record) iter.Seq[Row] {
		return func(yield func(Row) bool) {
			row := textCells{}.appendCells(nil, reflect.ValueOf(keyOf(&record.Run)))[first:]
			for cells := range rows(record) {
				row = append(row[:len(keyFields)], cells...)
				if !yield(row) {
					return
				}
			}
		}
	}
	return t
}
