package parquet

import (
	"fmt"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/kindred/kindred/schemas"
)

// kind is what a column's bytes mean. It reads as in "the column holds ...".
type kind string

const (
	signed    kind = "integers"
	unsigned  kind = "unsigned integers"
	float     kind = "floating-point numbers"
	decimal   kind = "decimals"
	text      kind = "text"
	uuid      kind = "UUIDs"
	boolean   kind = "booleans"
	date      kind = "dates"
	timestamp kind = "timestamps"
	nested    kind = "lists, maps or structs"
	timeOfDay kind = "times of day"
	other     kind = "values of an unsupported type"
)

const (
	day = 24 * time.Hour
	// maxScale is that of the widest decimal type in use, of 256 bits.
	maxScale = 76
)

// field is a column at the top of a file's schema.
type field struct {
	name string
	// id is the number that a table knows the column by; 0 if it has none.
	id int
	// leaf is the column's place among a row group's chunks.
	leaf     int
	physical format.Type
	// width is the size of a value in bytes; 0 if they differ.
	width    int
	optional bool
	kind     kind
	// scale is a decimal's number of places.
	scale int
	// isInt128 makes a decimal's bytes run lowest first, and hasNoSign makes its top bit a digit.
	isInt128, hasNoSign bool
	// unit and wallClock describe a date or timestamp.
	unit      time.Duration
	wallClock bool

	// A column that the file does not store has one of these.
	constant *string
	index    *rangeIndex
}

// topFields reads a schema, which is a tree in depth-first order.
func topFields(schema []format.SchemaElement) (fields []field, leaves int, err error) {
	if len(schema) == 0 {
		return nil, 0, damaged("it has no schema")
	}
	descendants := 0
	for _, element := range schema[1:] {
		if descendants == 0 {
			fields = append(fields, newField(&element, leaves))
		} else {
			descendants--
		}
		if children := int(element.NumChildren.V); children > 0 {
			descendants += children
		} else if element.Type.Valid {
			leaves++
		}
	}
	if descendants != 0 || len(fields) != int(schema[0].NumChildren.V) {
		return nil, 0, damaged("its schema is incomplete")
	}
	return fields, leaves, nil
}

func newField(element *format.SchemaElement, leaf int) field {
	f := field{
		name: strings.Clone(element.Name), id: int(element.FieldID), leaf: leaf, physical: element.Type.V,
		optional: element.RepetitionType.V == format.Optional, kind: nested,
	}
	if element.Type.Valid && element.NumChildren.V == 0 && element.RepetitionType.V != format.Repeated {
		f.setPhysical(int(element.TypeLength.V))
		f.setLogical(logicalType(element))
	}
	return f
}

func (f *field) setPhysical(length int) {
	switch f.physical {
	case format.Boolean:
		f.kind, f.width = boolean, 1
	case format.Int32:
		f.kind, f.width = signed, 4
	case format.Int64:
		f.kind, f.width = signed, 8
	case format.Int96:
		f.kind, f.width = timestamp, 12
	case format.Float:
		f.kind, f.width = float, 4
	case format.Double:
		f.kind, f.width = float, 8
	case format.ByteArray:
		f.kind = text
	default:
		f.kind = other
		if f.physical == format.FixedLenByteArray && length > 0 && length <= schemas.MaxText {
			f.kind, f.width = text, length
		}
	}
}

// setLogical refines the kind. An annotation that is newer than the library is
// nil, and leaves the physical type to speak.
func (f *field) setLogical(logical format.LogicalTypeValue) {
	refine := func(to kind, fits bool) {
		if f.kind = to; !fits {
			f.kind = other
		}
	}
	switch logical := logical.(type) {
	case nil, *format.StringType, *format.EnumType, *format.JsonType, *format.NullType:
	case *format.IntType:
		if !logical.IsSigned {
			refine(unsigned, f.kind == signed)
		}
	case *format.DecimalType:
		f.scale = int(logical.Scale)
		refine(decimal, (f.kind == signed || f.kind == text) && f.scale >= 0 && f.scale <= maxScale)
	case *format.UUIDType:
		refine(uuid, f.width == 16)
	case *format.DateType:
		f.unit, f.wallClock = day, true
		refine(date, f.physical == format.Int32)
	case *format.TimestampType:
		if logical.Unit.Value != nil {
			f.unit, f.wallClock = logical.Unit.Value.Duration(), !logical.IsAdjustedToUTC
		}
		refine(timestamp, f.physical == format.Int64 && f.unit != 0)
	case *format.TimeType:
		f.kind = timeOfDay
	default:
		f.kind = other
	}
}

// logicalType also understands the converted types that older writers use.
func logicalType(element *format.SchemaElement) format.LogicalTypeValue {
	if element.LogicalType.Value != nil || !element.ConvertedType.Valid {
		return element.LogicalType.Value
	}
	switch element.ConvertedType.V {
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &format.IntType{IsSigned: false}
	case deprecated.Decimal:
		return &format.DecimalType{Scale: element.Scale.V}
	case deprecated.Date:
		return &format.DateType{}
	case deprecated.TimestampMillis:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: format.TimeUnit{Value: &format.MilliSeconds{}}}
	case deprecated.TimestampMicros:
		return &format.TimestampType{IsAdjustedToUTC: true, Unit: format.TimeUnit{Value: &format.MicroSeconds{}}}
	case deprecated.TimeMillis, deprecated.TimeMicros:
		return &format.TimeType{}
	case deprecated.Bson, deprecated.Interval:
		return &format.BsonType{}
	default:
		return nil
	}
}

// suits reports why a field cannot be of a kind, if it cannot.
func (f *field) suits(asked schemas.Kind) error {
	use := "ids or labels"
	if asked == schemas.Times {
		use = "times"
	}
	switch f.kind {
	case signed, unsigned, float, decimal, text, date:
		return nil
	case uuid, boolean:
		if asked != schemas.Times {
			return nil
		}
	case timestamp:
		if asked == schemas.Times {
			return nil
		}
	case nested, timeOfDay, other:
	}
	return fmt.Errorf("the column %q holds %s, which cannot be %s; choose another column", f.name, f.kind, use)
}
