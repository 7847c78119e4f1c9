package parquet_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
)

var codecs = []compress.Codec{&pq.Uncompressed, &pq.Snappy, &pq.Gzip, &pq.Brotli, &pq.Zstd, &pq.Lz4Raw}

// wide is a 128-bit decimal's bytes.
func wide(digits string) [16]byte {
	number, _ := new(big.Int).SetString(digits, 10)
	number.Mod(number, new(big.Int).Lsh(big.NewInt(1), 128))
	return [16]byte(number.FillBytes(make([]byte, 16)))
}

// columnCase is a column that gives the texts in want, or an error with problem.
type columnCase struct {
	name          string
	node          pq.Node
	values        []any
	rules         connectors.TimeRules
	want, problem string
}

// check reads the column in the role, both plain and through a dictionary.
func (c columnCase) check(t *testing.T, role schemas.Role) {
	for _, encoding := range []encoding.Encoding{&pq.Plain, &pq.RLEDictionary} {
		t.Run(c.name+" "+encoding.String(), func(t *testing.T) {
			request := edges(saveTemporary(t, encodeColumn(t, "x", pq.Encoded(c.node, encoding), c.values)))
			request.Times, request.Fields[schemas.Source].Column, request.Fields[schemas.Target].Column = c.rules, "a", "b"
			request.Fields[role].Column = "x"
			if c.problem != "" {
				wantError(t, request, "edges.parquet", c.problem)
				return
			}
			want := strings.Split(c.want, ",")
			for i := range want {
				if want[i] = "0|" + want[i]; role == schemas.Time {
					want[i] = "0|" + want[i]
				}
			}
			wantRows(t, request, want...)
		})
	}
}

func TestIDsAreTheirText(t *testing.T) {
	double, decimal128 := pq.Leaf(pq.DoubleType), pq.Decimal(2, 38, pq.FixedLenByteArrayType(16))
	for _, test := range []columnCase{
		{name: "int32", node: pq.Int(32), values: []any{int32(7), nil, int32(-2)}, want: "7,,-2"},
		{name: "int64", node: pq.Int(64), values: []any{math.MaxInt64, math.MinInt64}, want: "9223372036854775807,-9223372036854775808"},
		{name: "uint32", node: pq.Uint(32), values: []any{uint32(math.MaxUint32), uint32(1)}, want: "4294967295,1"},
		{name: "uint64", node: pq.Uint(64), values: []any{uint64(math.MaxUint64), uint64(1)}, want: "18446744073709551615,1"},
		{name: "text", node: pq.String(), values: []any{"7", "007", "", nil, " é "}, want: "7,007,,, é "},
		{name: "fixed", node: pq.Leaf(pq.FixedLenByteArrayType(2)), values: []any{[2]byte{'4', '2'}, [2]byte{'E', 'U'}}, want: "42,EU"},
		{name: "enum", node: pq.Enum(), values: []any{"NA"}, want: "NA"},
		{name: "boolean", node: pq.Leaf(pq.BooleanType), values: []any{true, nil, false}, want: "true,,false"},
		{name: "date", node: pq.Date(), values: []any{int32(19783), int32(-1)}, want: "2024-03-01,1969-12-31"},
		{name: "uuid", node: pq.UUID(), values: []any{[16]byte{0: 0xab, 15: 1}}, want: "ab000000-0000-0000-0000-000000000001"},
		{name: "double", node: double, values: []any{7.0, math.NaN(), -3.0}, want: "7,,-3"},
		{name: "only nulls", node: pq.String(), values: []any{nil, nil}, want: ","},
		{name: "small decimal", node: pq.Decimal(2, 9, pq.Int32Type), values: []any{int32(700), int32(-100)}, want: "7,-1"},
		{
			name: "wide decimal", node: decimal128, want: "-7,12345678901234567891,-12345678901234567891,92233720368547759",
			values: []any{wide("-700"), wide("1234567890123456789100"), wide("-1234567890123456789100"), wide("9223372036854775900")},
		},
		{name: "fraction", node: double, values: []any{1.0, nil, 1.0, 7.5}, problem: `row 4, column "x": 7.5 is not a whole number`},
		{name: "inexact", node: pq.Leaf(pq.FloatType), values: []any{float32(1 << 25)}, problem: "too large to be exact"},
		{name: "decimal fraction", node: decimal128, values: []any{wide("705")}, problem: "7.05 is not a whole number"},
		{name: "timestamp", node: pq.Timestamp(pq.Millisecond), values: []any{1}, problem: `edges.target: the column "x" holds timestamps`},
		{name: "long", node: pq.String(), values: []any{strings.Repeat("x", schemas.MaxText+1)}, problem: "longer than 16 MiB"},
	} {
		test.check(t, schemas.Target)
	}
}

func TestAnyNumberIsALabel(t *testing.T) {
	for _, test := range []columnCase{
		{name: "boolean", node: pq.Leaf(pq.BooleanType), values: []any{true, nil, false}, want: "true,,false"},
		{name: "int8", node: pq.Int(8), values: []any{int32(-1), int32(18)}, want: "-1,18"},
		{name: "float", node: pq.Leaf(pq.FloatType), values: []any{float32(0.1), float32(18), float32(1 << 25)}, want: "0.1,18,33554432"},
		{name: "double", node: pq.Leaf(pq.DoubleType), values: []any{17.5, math.NaN(), -2.0}, want: "17.5,,-2"},
		{name: "decimal", node: pq.Decimal(2, 9, pq.Int32Type), values: []any{int32(705), int32(700), int32(-5)}, want: "7.05,7,-0.05"},
	} {
		request := nodes(saveTemporary(t, encodeColumn(t, "x", test.node, test.values)))
		request.Fields[schemas.ID].Column, request.Fields[schemas.Group].Column = "a", "x"
		t.Run(test.name, func(t *testing.T) {
			wantRows(t, request, strings.Split("0|"+strings.ReplaceAll(test.want, ",", ",0|"), ",")...)
		})
	}
}

func TestTimes(t *testing.T) {
	york, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	const march, july = 1709251200, 1719792000 // 2024, at midnight UTC on the first
	inYork, seconds := connectors.TimeRules{Zone: york}, connectors.TimeRules{Unit: time.Second}
	fraction := func(number float64) string { return spellTick(kpa.FractionTick(number), kpa.Fractions) }
	for _, test := range []columnCase{
		{name: "whole", node: pq.Int(32), values: []any{int32(5), nil, int32(-5)}, want: "5,,-5"},
		{name: "unsigned", node: pq.Uint(32), values: []any{uint32(1 << 31)}, want: "2147483648"},
		{name: "unit", node: pq.Int(64), values: []any{march}, rules: seconds, want: "2024-03-01T00:00:00Z"},
		{name: "digits", node: pq.Int(64), values: []any{20240301}, rules: connectors.TimeRules{Format: "%Y%m%d"}, want: "2024-03-01T00:00:00Z"},
		{name: "double", node: pq.Leaf(pq.DoubleType), values: []any{2.0, math.NaN(), 0.5}, want: fraction(2) + ",," + fraction(0.5)},
		{name: "decimal", node: pq.Decimal(3, 18, pq.Int64Type), values: []any{-5, 2000}, want: fraction(-0.005) + "," + fraction(2)},
		{name: "decimal unit", node: pq.Decimal(2, 18, pq.Int64Type), values: []any{march*100 + 25}, rules: seconds, want: "2024-03-01T00:00:00.25Z"},
		{name: "text", node: pq.String(), values: []any{"2024-03-01T01:00:00+01:00", ""}, want: "2024-03-01T00:00:00Z,"},
		{name: "date", node: pq.Date(), values: []any{int32(19783)}, rules: seconds, want: "2024-03-01T00:00:00Z"},
		{name: "zoned date", node: pq.Date(), values: []any{int32(19783)}, rules: inYork, want: "2024-03-01T05:00:00Z"},
		{name: "millis", node: pq.Timestamp(pq.Millisecond), values: []any{march*1000 + 1}, rules: inYork, want: "2024-03-01T00:00:00.001Z"},
		{name: "nanos", node: pq.Timestamp(pq.Nanosecond), values: []any{nil, -1}, want: ",1969-12-31T23:59:59.999999999Z"},
		{
			name: "wall clock", node: pq.TimestampAdjusted(pq.Microsecond, false), values: []any{march * 1000_000, july * 1000_000},
			rules: inYork, want: "2024-03-01T05:00:00Z,2024-07-01T04:00:00Z",
		},
		{name: "int96", node: pq.Leaf(pq.Int96Type), values: []any{deprecated.Int96{7, 0, 2460371}}, rules: inYork, want: "2024-03-01T00:00:00.000000007Z"},
		{name: "far", node: pq.Timestamp(pq.Millisecond), values: []any{1, 253402300799000, 2}, problem: `row 2, column "x": the time`},
		{name: "too unsigned", node: pq.Uint(64), values: []any{uint64(1 << 63)}, problem: "out of range"},
		{name: "bad text", node: pq.String(), values: []any{"soon"}, problem: `row 1, column "x": `},
		{name: "time of day", node: pq.Time(pq.Microsecond), values: []any{1}, problem: "holds times of day"},
		{name: "boolean", node: pq.Leaf(pq.BooleanType), values: []any{true}, problem: "cannot be times"},
	} {
		test.check(t, schemas.Time)
	}
}

// layout is one way to store a column, with a random value for it.
type layout struct {
	node  pq.Node
	value func(*rand.Rand) any
}

func layouts() (all []layout) {
	add := func(node pq.Node, value func(*rand.Rand) any, encodings ...encoding.Encoding) {
		for _, encoding := range append(encodings, &pq.Plain, &pq.RLEDictionary) {
			all = append(all, layout{pq.Encoded(node, encoding), value})
		}
	}
	add(pq.Int(32), func(r *rand.Rand) any { return int32(r.Uint32()) >> r.IntN(32) }, &pq.DeltaBinaryPacked, &pq.ByteStreamSplit)
	add(pq.Int(64), func(r *rand.Rand) any { return int64(r.Uint64()) >> r.IntN(64) }, &pq.DeltaBinaryPacked, &pq.ByteStreamSplit)
	add(pq.Leaf(pq.DoubleType), func(r *rand.Rand) any { return float64(r.IntN(1000)) }, &pq.ByteStreamSplit)
	add(pq.Leaf(pq.BooleanType), func(r *rand.Rand) any { return r.IntN(9) == 0 }, &pq.RLE)
	add(pq.String(), func(r *rand.Rand) any { return fmt.Sprint("user"[:r.IntN(5)], r.IntN(500)) }, &pq.DeltaByteArray, &pq.DeltaLengthByteArray)
	return all
}

// sample writes rows values, with scattered nulls and a long run of them.
func (l layout) sample(t *testing.T, random *rand.Rand, rows int, options ...pq.WriterOption) (file []byte, want []string) {
	values := make([]any, rows)
	for i := range values {
		want = append(want, "0|")
		if i < rows/2 || i > rows*3/4 && random.IntN(4) > 0 {
			values[i] = l.value(random)
			want[i] += fmt.Sprint(values[i])
		}
	}
	return encodeColumn(t, "x", l.node, values, options...), want
}

func columnX(path string) connectors.Request {
	request := edges(path)
	request.Fields[schemas.Source].Column, request.Fields[schemas.Target].Column = "a", "x"
	return request
}

func TestEveryEncodingAndCodec(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, layout := range layouts() {
		for i, codec := range codecs {
			t.Run(fmt.Sprint(layout.node.Type(), " ", layout.node.Encoding(), " ", codec), func(t *testing.T) {
				file, want := layout.sample(t, random, 1+random.IntN(12000>>i), pq.Compression(codec),
					pq.DataPageVersion(1+random.IntN(2)), pq.PageBufferSize(200<<random.IntN(10)), pq.MaxRowsPerRowGroup(500<<random.IntN(6)))
				wantRows(t, columnX(saveTemporary(t, file)), want...)
			})
		}
	}
}

// The formulas are those of testdata/make.py.
func TestFilesOfOtherWriters(t *testing.T) {
	var timed, untimed, indexed []string
	for i := range 40 {
		dst := fmt.Sprint("n", i%5)
		if i%9 == 4 {
			dst = ""
		}
		untimed = append(untimed, fmt.Sprintf("%d|%s", 7*i%11, dst))
		timed = append(timed, fmt.Sprintf("%s|2024-03-%02dT%02d:00:00.25Z", untimed[i], 1+i/24, i%24))
		indexed = append(indexed, fmt.Sprintf("%d|%s", 100-2*i, dst))
	}
	path := func(name string) string { return filepath.Join("testdata", name+".parquet") }
	for _, name := range []string{"duckdb", "duckdb-v2", "polars", "pyarrow", "pyarrow-int96", "pyarrow-delta", "pyarrow-v1"} {
		t.Run(name, func(t *testing.T) { wantRows(t, edges(path(name)), timed...) })
	}
	t.Run("Polars' 128-bit integers are their digits", func(t *testing.T) {
		wantRows(t, edges(path("int128")), "7|7", "-7|", "1267650600228229401496703205376|18446744073709551616",
			"-170141183460469231731687303715884105728|340282366920938463463374607431768211455")
	})
	t.Run("an unnamed index is no third column", func(t *testing.T) {
		got := wantRows(t, edges(path("pandas-index")), untimed...)
		wantEqual(t, got.info.Report.Unused, []string{"__index_level_0__"})
	})
	t.Run("a named range index is a column", func(t *testing.T) {
		request := nodes(path("pandas-range"))
		request.Fields[schemas.Group].Column = "dst"
		wantRows(t, request, indexed...)
	})
	t.Run("times can be skipped", func(t *testing.T) {
		request := edges(path("duckdb"))
		request.SkipTimes = true
		wantEqual(t, wantRows(t, request, untimed...).info.Layout.Has(schemas.Time), true)
	})
	t.Run("a nested column cannot be chosen", func(t *testing.T) {
		request := edges(path("polars"))
		request.Fields[schemas.Source].Column = "tags"
		wantError(t, request, `edges.source: the column "tags" holds lists`)
	})
}
