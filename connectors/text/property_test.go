package text

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kindred/kindred/schemas"
)

func drawPace(t *rapid.T) pace {
	return pace{workers: rapid.IntRange(1, 5).Draw(t, "workers"), chunkSize: rapid.IntRange(1, 80).Draw(t, "chunk size")}
}

// drawField spells a field for a comma-separated file, with stray quotes in
// those that are not quoted.
func drawField(t *rapid.T) string {
	switch rapid.IntRange(0, 3).Draw(t, "kind") {
	case 0:
		return rapid.StringMatching(`[0-9]{1,21}`).Draw(t, "number")
	case 1:
		return rapid.StringMatching(`[a1]([a1" ]{0,20}[a1"])?`).Draw(t, "bare")
	case 2:
		return `"` + rapid.StringMatching(`[0-9]{1,21}`).Draw(t, "quoted number") + `"`
	}
	return `"` + strings.ReplaceAll(rapid.StringMatching(`[a1",\n ]{1,12}`).Draw(t, "quoted"), `"`, `""`) + `"`
}

func TestAgreesWithEncodingCSV(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var input strings.Builder
		for range rapid.IntRange(1, 30).Draw(t, "rows") {
			end := rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"}).Draw(t, "line end")
			input.WriteString(drawField(t) + "," + drawField(t) + "," + drawField(t) + end)
		}
		got := readText("src,other,dst\n"+input.String(), "format=csv delimiter=, header=true target=dst", drawPace(t))
		if got.err != nil {
			t.Fatal(got.err)
		}
		reader := csv.NewReader(strings.NewReader(input.String()))
		reader.LazyQuotes = true
		for _, row := range got.rows {
			want, err := reader.Read()
			if err != nil {
				t.Fatal(err)
			}
			line, _ := reader.FieldPos(0)
			if !slices.Equal(row.values, []string{want[0], want[2]}) || row.place.line != int64(line+1) {
				t.Fatalf("got %q on line %d, want %q on line %d", row.values, row.place.line, want, line+1)
			}
		}
		if left, err := reader.Read(); err == nil {
			t.Fatalf("missed %q", left)
		}
	})
}

// checkPace holds any pace to the outcome of one worker on one chunk.
func checkPace(t interface{ Fatalf(string, ...any) }, input, settings string, other pace) {
	want, got := readText(input, settings, pace{workers: 1, chunkSize: len(input) + 2}), readText(input, settings, other)
	sameRow := func(a, b row) bool { return a.place == b.place && slices.Equal(a.values, b.values) }
	if fmt.Sprint(got.err) != fmt.Sprint(want.err) || want.err == nil && !slices.EqualFunc(got.rows, want.rows, sameRow) {
		t.Fatalf("%+v gives\n%v\nbut one chunk gives\n%v", other, got, want)
	}
}

var pieces = []string{"1", "0", "12345678", "a", "é", `"`, `""`, ",", ",", "\t", " ", "\n", "\n", "\r\n", "\r", "#", ".0", "\x01", "src", "dst"}

func drawMess(t *rapid.T, delimiter string) string {
	piece := rapid.OneOf(rapid.SampledFrom(pieces), rapid.SampledFrom([]string{delimiter, "\n7" + delimiter, "8"}))
	return strings.Join(rapid.SliceOfN(piece, 0, 40).Draw(t, "text"), "")
}

func TestAnyPaceGivesTheSameRowsOrError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		delimiter := rapid.SampledFrom([]string{",", "\t", " "}).Draw(t, "delimiter")
		checkPace(t, "src"+delimiter+"dst\n"+drawMess(t, delimiter), "", drawPace(t))
	})
}

// checkPlainRow holds the loop for plain rows to the splitter's reading of
// whatever record it accepts.
func checkPlainRow(t interface{ Fatalf(string, ...any) }, text string, delimiter byte) {
	request := requestFor("-", "")
	table := &table{dialect: dialectOf(&request, delimiter), width: 2, contents: contents{numeric: make([]bool, schemas.UsualRoles)}, repeatedHeader: []string{"src", "dst"}}
	table.columns.Count = 2
	table.layout, _, _ = request.Choose("", table.columns)
	plain, other := newParser(&request, 0, nil, nil), newParser(&request, 0, nil, nil)
	for _, p := range []*parser{plain, other} {
		p.plan(table)
		p.splitter = splitter{dialect: *table.dialect, text: endLine([]byte(text))}
	}
	rows := plain.plainRows(0)
	for row := range rows {
		if isRow, err := other.otherRow(row); !isRow {
			t.Fatalf("row %d of %q is none: %v", row, text, err)
		}
		for _, role := range []schemas.Role{schemas.Source, schemas.Target} {
			if plain.cells[role][row] != other.cells[role][row] {
				t.Fatalf("row %d of %q differs in %s", row, text, role)
			}
		}
	}
	if plain.at != other.at || other.lines != rows {
		t.Fatalf("%q is read up to %d, not %d", text, plain.at, other.at)
	}
}

func TestPlainRowsAgreeWithTheSplitter(t *testing.T) {
	field := rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		delimiter := rapid.SampledFrom([]string{",", "\t", " "}).Draw(t, "delimiter")
		text := strings.Join(field.Draw(t, "source"), "") + delimiter + strings.Join(field.Draw(t, "target"), "")
		checkPlainRow(t, text, delimiter[0])
	})
}

func FuzzPlainRows(f *testing.F) {
	f.Add("1,2\r\n\"a\", 1234567890123456789\n", byte(0))
	f.Add("1 \t2 \n\"a b\" #c\n", byte(2))
	f.Fuzz(func(t *testing.T, text string, delimiter byte) { checkPlainRow(t, text, ",\t "[delimiter%3]) })
}

func FuzzRead(f *testing.F) {
	for _, c := range slices.Concat(delimiterCases, rowCases, idCases, commentCases, headerCases, labelListCases, matrixCases, positionCases, countCases, firstRowCases, toolCases, lostRowCases) {
		f.Add(c.text(), strings.Contains(c.settings, "nodes"), uint8(3))
	}
	f.Fuzz(func(t *testing.T, input string, nodes bool, chunkSize uint8) {
		// Whether dates and numbers mix across batches is for the sink to find.
		settings := "skip_times"
		if nodes {
			settings = "nodes"
		}
		checkPace(t, input, settings, pace{workers: 2, chunkSize: 1 + int(chunkSize)})
		readText(input, "time=-1", pace{workers: 1, chunkSize: 64})
	})
}
