package postgres

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// encoding is the form in which a field's values arrive.
type encoding uint8

const (
	asInt16 encoding = iota
	asInt32
	asInt64
	asFloat32
	asFloat64
	asText
	// asDecimal is a numeric's text.
	asDecimal
	asUUID
	asBool
	asDate
	asTimestamp
	asTimestamptz
	encodings
)

// widths holds each encoding's size in bytes; 0 if it varies.
var widths = [encodings]int{
	asInt16: 2, asInt32: 4, asInt64: 8, asFloat32: 4, asFloat64: 8,
	asUUID: 16, asBool: 1, asDate: 4, asTimestamp: 8, asTimestamptz: 8,
}

// The types that are read as the server stores them. It describes a domain by
// its base type.
var (
	commonTypes = map[uint32]encoding{
		pgtype.Int2OID: asInt16, pgtype.Int4OID: asInt32, pgtype.Int8OID: asInt64,
		pgtype.Float4OID: asFloat32, pgtype.Float8OID: asFloat64,
		pgtype.TextOID: asText, pgtype.VarcharOID: asText,
	}
	cellTypes = map[uint32]encoding{pgtype.UUIDOID: asUUID, pgtype.BoolOID: asBool}
	timeTypes = map[uint32]encoding{pgtype.DateOID: asDate, pgtype.TimestampOID: asTimestamp, pgtype.TimestamptzOID: asTimestamptz}
)

var weightTypes = []uint32{pgtype.BoolOID, pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID}

// spelledType names a type, and says whether its text is a sound id or label:
// strings such as char(n) and citext, enums, addresses and a few more.
const spelledType = `
	select format_type(oid, null), typcategory in ('S', 'E', 'I') or typname in ('bytea', 'char', 'macaddr', 'oid')
	from pg_type where oid = $1`

// encode chooses how a column is sent for its role, and the SQL that selects it.
func (s *snapshot) encode(ctx context.Context, column column, asked connectors.Field) (encoding, string, error) {
	roleTypes, wanted := cellTypes, "text"
	if asked.Kind == schemas.Times {
		roleTypes, wanted = timeTypes, "a timestamp, a date or a number"
	}
	for _, types := range []map[uint32]encoding{commonTypes, roleTypes} {
		if encoding, ok := types[column.typeOID]; ok {
			return encoding, column.sql, nil
		}
	}
	spelling := column.sql + "::text"
	if column.typeOID == pgtype.InetOID {
		// A cast would add /32, which no export of the column has.
		spelling = "abbrev(" + column.sql + ")"
	}
	if column.typeOID == pgtype.NumericOID {
		return asDecimal, spelling, nil
	}
	var name string
	var spelled bool
	if err := s.conn.QueryRow(ctx, spelledType, column.typeOID).Scan(&name, &spelled); err != nil || spelled {
		return asText, spelling, err
	}
	return 0, "", fmt.Errorf("%s cannot be column %q, of type %s; choose another, or turn it into %s in a query", asked.Setting, column.name, name, wanted)
}

func int16At(value []byte) int64 { return int64(int16(binary.BigEndian.Uint16(value))) }
func int32At(value []byte) int64 { return int64(int32(binary.BigEndian.Uint32(value))) }
func int64At(value []byte) int64 { return int64(binary.BigEndian.Uint64(value)) }

func float32At(value []byte) float64 {
	return float64(math.Float32frombits(binary.BigEndian.Uint32(value)))
}

func float64At(value []byte) float64 { return math.Float64frombits(binary.BigEndian.Uint64(value)) }

// addCell adds an id or a label.
func addCell(column *schemas.Column, field *field, value []byte) error {
	isLabel := field.kind == schemas.Labels
	switch field.encoding {
	case asInt16:
		column.AppendInt(int16At(value))
	case asInt32:
		column.AppendInt(int32At(value))
	case asInt64:
		column.AppendInt(int64At(value))
	case asFloat32:
		return addFloat(column, float32At(value), 32, isLabel)
	case asFloat64:
		return addFloat(column, float64At(value), 64, isLabel)
	case asDecimal:
		return addDecimal(column, value, isLabel)
	case asUUID:
		column.AppendUUID([16]byte(value))
	case asBool:
		column.AppendBool(value[0] != 0)
	default:
		if len(value) > schemas.MaxText {
			return fmt.Errorf("the value is longer than the limit of %d MiB", schemas.MaxText>>20)
		}
		column.AppendText(value)
	}
	return nil
}

// addFloat takes what cannot be an id, such as 7.5, as a label.
func addFloat(column *schemas.Column, value float64, bits int, isLabel bool) error {
	if err := column.AppendFloat(value, bits); err == nil || !isLabel {
		return err
	}
	var room [32]byte
	column.AppendText(strconv.AppendFloat(room[:0], value, 'f', -1, bits))
	return nil
}

// addDecimal drops the zeros that only show a numeric's scale, so that 7.00 is 7.
// NaN is no value, as it is in floating point.
func addDecimal(column *schemas.Column, text []byte, isLabel bool) error {
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	fraction = bytes.TrimRight(fraction, "0")
	switch {
	case string(text) == "NaN":
		column.AppendText(nil)
	case len(fraction) == 0 && !bytes.HasSuffix(text, []byte("Infinity")):
		column.AppendText(whole)
	case isLabel:
		column.AppendText(text[:min(len(text), len(whole)+1+len(fraction))])
	default:
		return schemas.Quoting(string(text), fmt.Errorf("the id %s is not a whole number", text))
	}
	return nil
}

// Postgres counts days and microseconds from 2000.
const (
	epochDays   = 10957
	epochMicros = epochDays * int64(config.Day/time.Microsecond)
)

// addInfinity takes it for no time in a column of ends.
func addInfinity(times *connectors.TimeReader) error {
	if !times.Rules.Endless {
		return errors.New("the time is infinity; leave such rows out with edges.where, or in the query")
	}
	times.Missing()
	return nil
}

// addTime adds a time. The time -infinity, which stands for an unknown start, is
// a missing one.
func addTime(times *connectors.TimeReader, encoding encoding, value []byte) error {
	switch encoding {
	case asInt16:
		return times.Whole(int16At(value))
	case asInt32:
		return times.Whole(int32At(value))
	case asInt64:
		return times.Whole(int64At(value))
	case asFloat32:
		return times.Fraction(float32At(value))
	case asFloat64:
		return times.Fraction(float64At(value))
	case asDate:
		switch days := int32At(value); days {
		case math.MaxInt32:
			return addInfinity(times)
		case math.MinInt32:
			times.Missing()
			return nil
		default:
			return times.WallClock(days+epochDays, config.Day)
		}
	case asTimestamp, asTimestamptz:
		switch micros := int64At(value); {
		case micros == math.MaxInt64:
			return addInfinity(times)
		case micros == math.MinInt64:
			times.Missing()
			return nil
		case encoding == asTimestamp:
			return times.WallClock(micros+epochMicros, time.Microsecond)
		default:
			return times.Instant(micros+epochMicros, time.Microsecond)
		}
	default:
		return times.Text(value)
	}
}
