package text

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// A textCase is a file, with " / " for its line ends, and what it must give.
type textCase struct{ name, input, settings, want string }

func (c textCase) text() string { return strings.ReplaceAll(c.input, " / ", "\n") }

func runCases(t *testing.T, cases []textCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			readText(c.text(), c.settings, defaultPace()).check(t, c.want)
			readText(c.text()+"\n", c.settings, pace{workers: 3, chunkSize: 1}).check(t, c.want)
		})
	}
}

var delimiterCases = []textCase{
	{"commas", "1,2 / 3,4", "", "1|2 / 3|4"},
	{"tabs", "a b\tc / c\td e", "", "a b|c / c|d e"},
	{"semicolons", "1;2 / 3;4", "", "1|2 / 3|4"},
	{"pipes", "1|2 / 3|4", "", "1|2 / 3|4"},
	{"runs of blanks", "  1   2  / 3\t 4\t", "", "1|2 / 3|4"},
	{"blanks and tabs mixed", "1 2\t1 50 / 3 4\t1 60", "time=4", "1|2|50 / 3|4|60"},
	{"blanks with a decimal comma", "1 2 0,5 / 3 4 1,25", "time=3", "1|2|0.5 / 3|4|1.25"},
	{"blanks with attributes", "1 2 {'a':1,'b':2} / 3 4 {'a':1,'b':2}", "", "1|2 / 3|4"},
	{"blanks with a date and a clock", "a b 2024-03-01 10:30:00 / b c 2024-03-02 11:00:00", "time=3", "a|b|2024-03-01T10:30:00Z / b|c|2024-03-02T11:00:00Z"},
	{"blanks with a comma in one id", "a b / b c,d / a c / c d / d a", "", "a|b / b|c,d / a|c / c|d / d|a"},
	{"blanks with quotes", `"src" "dst" / "a b" "c"`, "", "a b|c"},
	{"semicolons with decimal commas", "1;2;0,5 / 3;4;1,5", "time=3", "1|2|0.5 / 3|4|1.5"},
	{"commas with semicolons in a column", "1,2,a;b / 3,4,c;d", "source=1", "1|2 / 3|4"},
	{"semicolons between names with commas", "Lee, Ann;Ray, Bo / Ray, Bo;Do, Cy", "", "Lee, Ann|Ray, Bo / Ray, Bo|Do, Cy"},
	{"padded commas with semicolons in a column", "1, 2, a;b / 3, 4, c;d", "source=1", "1|2 / 3|4"},
	{"commas padded with tabs", "1,\t2 / 3,\t4", "", "1|2 / 3|4"},
	{"labels that start with numbers", "1\t18 to 24 / 2\t25 to 34", "nodes", "1|18 to 24 / 2|25 to 34"},
	{"a sep line", "sep=: / src:dst / 1:2", "", "1|2"},
	{"a given delimiter", "1\x012 / 3\x014", "delimiter=\x01", "1|2 / 3|4"},
	{"given blanks", "a,b c,d / c,d e,f", "delimiter=space", "a,b|c,d / c,d|e,f"},
	{"tsv", "a,b,c\td / d\te,f,g", "format=tsv", "a,b,c|d / d|e,f,g"},
	{"an unknown delimiter", "1:2 / 3:4", "", "error: no header…edges.delimiter"},
}

var rowCases = []textCase{
	{"CRLF", "src,dst\r / 1,a\r / b,2\r", "", "1|a / b|2"},
	{"CR alone", "src,dst\r1,2\r3,4\r5,6", "", "1|2 / 3|4 / 5|6"},
	{"doubled CR", "1,2\r\r / 3,4\r\r", "", "1|2 / 3|4"},
	{"a stray CR among blanks", "1 2\r3 4 / 5 6\r7 8", "", "error: carriage return"},
	{"a stray CR", "1,2 / 3,4\r5 / 6,7", "", "error: input:2:…carriage return"},
	{"a byte-order mark", "\ufeff1,2 / 3,4", "", "1|2 / 3|4"},
	{"joined files with byte-order marks", "\ufeff1,2 / \ufeff3,4", "", "1|2 / 3|4"},
	{"blank lines", " / 1,2 /  /    / 3,4 /  / ", "", "1|2 / 3|4"},
	{"rows of delimiters", ",, / src,dst / , / 1,2 / ,,,", "", "1|2"},
	{"trailing delimiters", "a,b, / b,c, / c,d", "", "a|b / b|c / c|d"},
	{"trailing delimiters and the last column", "1,x,A, / 2,y,A,", "nodes group=-1", "1|A / 2|A"},
	{"trailing delimiters in rows only", "src,dst / 1,2, / 3,4,,", "", "1|2 / 3|4"},
	{"padding", "src , dst  / 1 , a b\t / \" c \" , \"2\" ", "", "1|a b /  c |2"},
	{"padding beyond ASCII", "src,dst / 1\u00a0,\u3000é", "", "1|é"},
	{"quotes", `src,dst / "a,b","c""d" / "7","e / f"`, "", "a,b|c\"d / 7|e\nf"},
	{"stray quotes", `src,dst / 5'11",a"b"c / x,y`, "", `5'11"|a"b"c / x|y`},
	{"tabs without quoting", "src\tdst\tname / 1\t2\t\"Weird\" Al", "", "1|2"},
	{"empty values", "src,dst,ts / ,2,3 / 1,, / \\N,\"\",NULL", "", "|2|3 / 1|| / ||"},
	{"too few fields", "src,dst,ts / 1,2,3 /  / 4,5", "", "error: input:4:…2 fields where line 1 has 3"},
	{"too many fields", "1,2 / 3,4,5", "", "error: input:2:…3 fields"},
	{"too many between blanks", "1 2 / 3 4 / 5 6 7", "", "error: input:3:…3 fields"},
	{"too few between blanks", "1 2 / 3 4 / 5 ", "", "error: input:3:…1 field "},
	{"lines count within quotes", `src,dst / "a / b",c / d`, "", "error: input:4:"},
	{"an unclosed quote", `src,dst / 1,2 / 3,"4 / 5,6`, "", "error: input:3:…never closed"},
	{"a quote closed by a later field", `src,dst / 1,"2 / 3,"4"`, "", "error: input:2:…quote is not closed"},
	{"a NUL", strings.Repeat("1,2 / ", 200) + "3,\x00\x00", "", "error: input:201:…NUL"},
	{"a bad time", "src,dst,ts / 1,2,3 / 4,5,soon", "", `error: input:3: column "ts": "soon"…edges.time_format`},
	{"a bad time that is skipped", "src,dst,ts / 1,2,3 / 4,5,soon", "skip_times", "1|2 / 4|5"},
	{"the earliest of bad values", "src,dst,ts / 1,2,3 / 4,5,soon / #N/A,6,7 / 8", "", "error: input:3:"},
	{"numbers in a time format", "src,dst,ts / 1,2,20240301", "time_format=%Y%m%d", "1|2|2024-03-01T00:00:00Z"},
	{"labels on the rows", "src,dst,src_group,dst_group / 1,2,A,1.0", "", "1|2|A|1.0"},
	{"empty", "", "", "error: empty"},
	{"only comments", "# nothing yet", "", "error: empty"},
	{"only a header", "src,dst", "", ""},
	{"tuples", "(1, 2) / (3, 4) / (1, 3)", "", "error: input:1:…brackets"},
	{"ids in brackets", "(1),(2) / (3),(4) / (1),(3)", "", "(1)|(2) / (3)|(4) / (1)|(3)"},
	{"JSON", `{"src":1,"dst":2}`, "", "error: JSON"},
	{"UTF-16 without a mark", "1\x00,\x002\x00", "", "error: not text…UTF-16"},
}

var idCases = []textCase{
	{"leading zeros", "007,7 / 0,00", "", "007|7 / 0|00"},
	{"every length of number", "1234567,12345678 / 123456789012345,1234567890123456 / 9223372036854775807,9223372036854775808", "",
		"1234567|12345678 / 123456789012345|1234567890123456 / 9223372036854775807|9223372036854775808"},
	{"twenty digits", "12345678901234567890,12345678901234567891", "", "12345678901234567890|12345678901234567891"},
	{"digits turn to letters", "1,2 / 3,4 / a,5b / -1,+2", "", "1|2 / 3|4 / a|5b / -1|+2"},
	{"floats of pandas", "src,dst / 7.0,7.5 / 1.10,07.0", "", "7|7.5 / 1.10|07.0"},
	{"floats of NumPy and R", "1.200000000000000000e+01 1e+05 / 12e45 1.5e+00", "", "12|100000 / 12e45|1.5e+00"},
	{"a float past 2^53", "src,dst / 9007199254740993.0,1", "", "error: input:2:…lost digits"},
	{"a spreadsheet's rounding", "src,dst / 1,1.23E+15", "", `error: input:2: column "dst"…1.23E+15…lost digits`},
	{"rounding by awk", "1 1.23457e+06", "", "error: lost digits"},
	{"NA among numbers", "src,dst / 1,2 / 3,NA", "", "error: input:3:…id is missing: NA"},
	{"NA among words", "src,dst / NO,SE / SE,NA", "", "NO|SE / SE|NA"},
	{"a German spreadsheet's error", "src;dst / 1;#NV", "", "error: #NV…not an id"},
	{"a spreadsheet's error", "src,dst / 1,#REF!", "", "error: #REF!…not an id"},
}

var commentCases = []textCase{
	{"at the top", "% one / # two, too /  / 1,2", "", "1|2"},
	{"no comments among commas", "src,dst / c#,go / #tag,go", "", "c#|go / #tag|go"},
	{"among blanks", "1 2 / # it's \"here /  % and here / 3 #4", "", "1|2 / 3|#4"},
	{"among numbers and tabs", "# a / 1\t2 / # b\tc / 3\t4 / #tag\t5", "", "1|2 / 3|4 / #tag|5"},
	{"shaped like a row", "#tag,go / a,go", "", "error: input:1:…edges.comment"},
	{"shaped like the only row", "#tag,go", "", "error: input:1:…edges.comment"},
	{"not shaped like a row", "#made today / 1 2", "", "1|2"},
	{"declared a row", "#tag,go / a,go", "comment=none", "#tag|go / a|go"},
	{"declared a comment", "#tag,go / a,go / #b,\"go / c,go", "comment=#", "a|go / c|go"},
	{"another mark", "; one / 1,2 / ; two", "comment=;", "1|2"},
}

var headerCases = []textCase{
	{"usual names in any order", "Created At,TO,from / 5,a,b", "", "b|a|5"},
	{"given names", "x,y,z / a,b,c", "source=Z target=x", "c|a"},
	{"a given name that is missing", "a,b / 1,2", "source=x", `error: no column "x"…a, b`},
	{"unknown names above numbers", "a,b / 1,2", "", "1|2"},
	{"unknown names above codes", "who,whom / u1,u2 / u3,u4 / u5,u6", "", "u1|u2 / u3|u4 / u5|u6"},
	{"telling names above words", "follower_handle,followeeHandle / ann,bob", "", "ann|bob"},
	{"telling names above labels", "name,colour / ann,red", "nodes", "ann|red"},
	{"too many unknown names", "id,a,b,created_at / 1,2,3,4", "", "error: set edges.source…id, a, b, created_at"},
	{"an unnamed third column is no time", "1,2,1600000000", "", "1|2"},
	{"words that come again", "a,b / c,d / a,c", "", "a|b / c|d / a|c"},
	{"words that do not", "ann,bob / cy,di", "", "ann|bob / cy|di"},
	{"labels that do not", "a,NA / b,EU / c,", "nodes", "a|NA / b|EU / c|"},
	{"a repeated first row", "a,X / a,X / b,Y", "nodes", "a|X / a|X / b|Y"},
	{"ids like usual names", "user1,user2 / user3,user4", "", "user1|user2 / user3|user4"},
	{"ids like telling names", "user_a,user_b / user_c,user_d / user_e,user_f", "", "user_a|user_b / user_c|user_d / user_e|user_f"},
	{"labelled ids like telling names", "user_a,X / user_b,Y", "nodes", "user_a|X / user_b|Y"},
	{"names that are ids too", "user1,user2,ts / user2,user1,5", "", "user2|user1|5"},
	{"a word among codes", "ann,bob / c1,di / c2,ed / c3,flo", "", "error: edges.header"},
	{"a word above weights", "a,b,w / a,c,1", "", "error: edges.header"},
	{"a word among labels", "1,user / 2,5", "nodes", "1|user / 2|5"},
	{"a code with a word among labels", "u1,unknown / u2,5", "nodes", "u1|unknown / u2|5"},
	{"unknown names above codes and labels", "pupil,house / s1,X / s2,Y / s3,X", "nodes", "s1|X / s2|Y / s3|X"},
	{"an empty first id", ",2 / 3,4", "", "|2 / 3|4"},
	{"below a long title", "All the follows / of last March / as we found / src,dst / 1,2", "", "1|2"},
	{"a word among numbers", "x,1 / 1,2", "", "x|1 / 1|2"},
	{"a missing weight", "a,b,NA / c,d,1", "", "a|b / c|d"},
	{"letters like usual names", "u,v / v,w", "", "error: input:1:…edges.header"},
	{"half a header", "person,boss / ann,bob", "", "error: edges.header"},
	{"unknown names above few rows", "mentor,mentee / ann,bob / bob,cy / cy,di / di,ann", "", "error: edges.header"},
	{"words unlike the rest", "who,whom / " + strings.Repeat("ann,bob / bob,cy / ", 5), "", "error: edges.header"},
	{"a label unlike the rest", "pupil,house / a,X / b,X / c,X / d,X / e,Y / f,Y / g,Y / h,Y", "nodes", "error: nodes.header"},
	{"declared a header", "mentor,mentee / ann,bob", "header=true", "ann|bob"},
	{"declared a row", "src,dst / 1,2", "header=false", "src|dst / 1|2"},
	{"an index", ",src,dst / 0,a,b / 1,c,d", "", "a|b / c|d"},
	{"an index and numbered columns", ",0,1 / 0,5,6 / 1,7,8", "", "5|6 / 7|8"},
	{"an index of ids", ",colour / ann,red", "nodes", "ann|red"},
	{"years as names", "id,2019,2020 / 1,5,6", "nodes group=3", "1|6"},
	{"in a comment", "# Nodes: 2 / # ToNodeId\tFromNodeId / 1\t2", "", "2|1"},
	{"in a comment without a blank", "#src,dst,ts / 1,2,3", "", "1|2|3"},
	{"a comment that is no header", "# edges from to / 1 2 3", "", "1|2"},
	{"below a title", "Follows, March /  / src,dst,ts / a,b,1", "", "a|b|1"},
	{"below a padded title", "Follows;; / ;; / src;dst;ts / a;b;1", "", "a|b|1"},
	{"unknown names below a title", "Members /  / id,country / 1,NO / 2,SE", "nodes", "1|NO / 2|SE"},
	{"unknown names below padded titles", "Members, / Saved:,2024-01-01 / , / pupil,house / 1,X / 2,Y", "nodes", "1|X / 2|Y"},
	{"as psql prints it", " who | whom  / -----+------ /    1 |    2 /    3 |    4 / (2 rows) / ", "", "1|2 / 3|4"},
	{"as psql prints it unaligned", "src,dst / 1,2 / (1 row)", "", "1|2"},
	{"as sqlcmd prints it", "who,whom / ---,---- / ann,bob /  / (1 rows affected)", "", "ann|bob"},
	{"below an underlined title", "Follows, / -------, / src,dst / 1,2", "", "1|2"},
	{"in Markdown", "| src | dst | / |:--|--:| / | 1 | 2 |", "", "1|2"},
	{"none, and dates first", "2024-01-01,1,2 / 2024-01-02,3,4 / 2024-01-02,1,3", "", "error: column 1 holds dates…edges.source"},
	{"none, and dates first as the time", "2024-01-01,1,2 / 2024-01-01,3,4 / 2024-01-01,1,3", "time=1", "1|2|2024-01-01T00:00:00Z / 3|4|2024-01-01T00:00:00Z / 1|3|2024-01-01T00:00:00Z"},
	{"none, and arrows", "a -> b / b -> c / a -> c", "", `error: edges.target…["a" "->" "b"]`},
	{"none, and arrows passed over", "a -> b / b -> c / a -> c", "target=3", "a|b / b|c / a|c"},
	{"none, and a weighted star", "a hub 1 / b hub 2 / c hub 1", "", "a|hub / b|hub / c|hub"},
	{"below export details", "Exported,2024-03-01 / By,ann / src,dst / 1,2", "", "1|2"},
	{"below group names", "Who,Whom / src,dst / 1,2", "", "1|2"},
	{"below what may be a row", "ann,bob / src,dst / cy,di", "", "error: input:2:…edges.header"},
	{"a title above no header", "Follows / 1,2 / 3,4", "", "error: input:1:…title"},
	{"below merged cells", "Who,,When / src,dst,ts / a,b,1", "", "a|b|1"},
	{"a unit for the time alone", "src,dst,ts / ,,s / a,b,1", "", "error: input:2:…units"},
	{"a row of dashes", "src,dst / -,- / 1,2", "", "error: input:2:…units"},
	{"a row of units", "src,dst / (id),(id) / 1,2", "", "error: input:2:…units"},
	{"letters below a header", "src,dst / a,b / 1,2", "", "a|b / 1|2"},
	{"repeated", "src,dst / a,b / SRC,DST / src,c / \ufeff\"src\",\"dst\" / src,src", "", "a|b / src|c / src|src"},
	{"repeated in another order", "src,dst / 1,2 / dst,src / 3,4", "", "error: input:3:…another order"},
	{"letters that are ids too", "a,b / a,b / b,a", "header=true", "a|b / b|a"},
}

var labelListCases = []textCase{
	{"numbers", "0 / 1 / 0", "nodes", "1|0 / 2|1 / 3|0"},
	{"a blank line keeps its place", "% made up / A /  / \"\" / A", "nodes", "1|A / 4|A"},
	{"a blank first line", " / A / A", "nodes", "error: input:1:…blank line"},
	{"a header", "label / x / y", "nodes", "1|x / 2|y"},
	{"a usual name that is a label", "user / bot / user", "nodes", "1|user / 2|bot / 3|user"},
	{"a telling name that may be a label", "left / right / right / up / up", "nodes", "error: nodes.header"},
	{"several words", "New York / Oslo / New York / San Jose", "nodes", "1|New York / 2|Oslo / 3|New York / 4|San Jose"},
	{"ids with a label missing", "1 A / 2 / 3 A", "nodes", "error: input:2:"},
	{"whole rows in quotes", `"id,group" / "1,A" / "2,A" / "3,B"`, "nodes", "error: in one field…quotes"},
	{"an unknown delimiter", "1:A / 2:A / 3:B", "nodes", "error: in one field…nodes.delimiter"},
	{"labels with colons", "cs:ai / cs:db / cs:ai", "nodes", "1|cs:ai / 2|cs:db / 3|cs:ai"},
	{"ids alone", "id / 1 / 2", "nodes", "error: both ids and labels"},
}

const patternBanner, realBanner = "%%MatrixMarket matrix coordinate pattern symmetric / ", "%MatrixMarket matrix coordinate real general / "

var matrixCases = []textCase{
	{"a size line", patternBanner + "% note / 3 3 2 / 2 1 / 3 1", "", "2|1 / 3|1"},
	{"another banner", "##MatrixMarket matrix coordinate pattern symmetric / 3 3 1 / 2 1", "", "2|1"},
	{"no banner", "3 3 1 / 2 1", "format=mtx", "2|1"},
	{"no size line", patternBanner + "2 1 / 3 1", "", "2|1 / 3|1"},
	{"weights", realBanner + "3 3 2 / 2 1 1 / 3 1 7", "", "2|1 / 3|1"},
	{"weights and no size line", realBanner + "2 1 1 / 3 1 1 / 4 2 1", "", "2|1 / 3|1 / 4|2"},
	{"declared without one", realBanner + "3 3 5 / 2 1 1", "header=false", "3|3 / 2|1"},
	{"no entries", patternBanner + "3 3 0", "", ""},
	{"too few entries", patternBanner + "3 3 5 / 2 1 / 3 1", "", "error: input:2:…declares 5…has 2"},
	{"too many entries", patternBanner + "3 3 1 / 2 1 / 3 1", "", "error: declares 1…has 2"},
	{"an index outside", patternBanner + "3 3 2 / 2 1 / 1 4", "", "error: input:4:…3 × 3"},
	{"an array", "%%MatrixMarket matrix array real general / 2 2 / 1 / 0", "", "error: dense"},
}

func TestDelimiters(t *testing.T) { runCases(t, delimiterCases) }
func TestRows(t *testing.T)       { runCases(t, rowCases) }
func TestIDs(t *testing.T)        { runCases(t, idCases) }
func TestComments(t *testing.T)   { runCases(t, commentCases) }
func TestHeaders(t *testing.T)    { runCases(t, headerCases) }
func TestLabelLists(t *testing.T) { runCases(t, labelListCases) }
func TestMatrices(t *testing.T)   { runCases(t, matrixCases) }

func TestUTF16(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		input, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String("src\tdst\r\nÅse\t李\r\n")
		must(t, err)
		readText(input, "", defaultPace()).check(t, "Åse|李")
	}
}

func TestBipartite(t *testing.T) {
	for input, want := range map[string]bool{
		"% bip unweighted\n1 1\n": true,
		"% bipolar\n1 1\n":        false,
		"%%MatrixMarket matrix coordinate pattern general\n2 3 1\n1 1\n": true,
		"%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 1\n": false,
	} {
		if got := readText(input, "", defaultPace()); got.err != nil || got.info.Bipartite != want {
			t.Errorf("%q: bipartite is %v (%v)", input, got.info.Bipartite, got.err)
		}
	}
}

func TestReport(t *testing.T) {
	report := readText(gzipped(t, "u;v;weight\n1;2;3\n"), "", defaultPace()).info.Report
	if report.Name != "standard input" || report.Format != "gzip, semicolon-separated, with a header" {
		t.Errorf("got %q, %q", report.Name, report.Format)
	}
	if strings.Join(report.Unused, ",") != "weight" || len(report.Notes) != 1 || !strings.Contains(report.Notes[0], "weights went unused") {
		t.Errorf("got unused %q and notes %q", report.Unused, report.Notes)
	}
}

func TestLongPreamble(t *testing.T) {
	input := strings.Repeat("% a long story\n", 20_000) + "1 2\n3\n"
	readText(input, "", defaultPace()).check(t, "error: input:20002:")
}
