package text

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindred/kindred/connectors"
	"github.com/kindred/kindred/schemas"
)

// lines spells rows by a format that takes each i below n, then i+1, then 100+i.
func lines(format string, n int) string {
	rows := make([]string, n)
	for i := range rows {
		rows[i] = fmt.Sprintf(format, i, i+1, 100+i)
	}
	return strings.Join(rows, " / ")
}

var positionCases = []textCase{
	{"an adjacency list", "1 2 3 4 / 2 5 6 7 / 3 1 2 9", "", `error: its neighbours…edges.source…line 2: ["2" "5" "6" "7"]`},
	{"an adjacency list of three columns", "1 2 4 / 2 4 3 / 3 1 5 / 4 5 2", "", "error: its neighbours…adjacency"},
	{"weighted rows in no order", "7 2 4 / 2 4 3 / 9 1 5 / 4 5 2", "", "7|2 / 2|4 / 9|1 / 4|5"},
	{"a path with small weights", "1 2 2 / 2 3 1 / 3 4 3", "", "1|2 / 2|3 / 3|4"},
	{"a tree with its steps", "2 1 3 / 3 1 4 / 4 2 5 / 5 4 6", "", "2|1 / 3|1 / 4|2 / 5|4"},
	{"a weight and a time", "1,2,5,1407470400 / 2,3,-1,1407470500", "", "1|2 / 2|3"},
	{"a weight and a date", "a\tb\t0.5\t2024-03-01 / b\tc\t2\t2024-03-02", "", "a|b / b|c"},
	{"neighbours that look like times", "1 1407470401 1407470402 1407470403 / 2 1407470404 1407470405 1407470406", "", "error: 4 columns"},
	{"a kind of link after two numbers", "1,2,kin / 2,3,friend", "", "1|2 / 2|3"},
	{"nodes", "id,group / 1,7 / 2,8 / 3,7", "", "error: table of nodes"},
	{"nodes by name", "name,country / ann,NO / bob,SE / cy,NO", "", "error: table of nodes"},
	{"nodes without a header", "1,red / 2,blue / 3,red", "", "error: table of nodes"},
	{"members and their groups, as set", "id,group / 1,A / 2,A", "source=id", "1|A / 2|A"},
	{"a ragged adjacency list", "1 2 / 2 3 4 / 3 1", "", "error: input:2:…adjacency lists"},
	{"lists in cells", "src\tdst / 1\t2,3 / 2\t[4, 5] / 3\t1", "", "error: dst holds lists"},
	{"lists of words", "ann\tbob cy / bob\tcy ann / cy\tann", "header=false", "error: holds lists"},
	{"names of two words", "Ann Lee,Bo Ray / Bo Ray,Cy Lee", "", "Ann Lee|Bo Ray / Bo Ray|Cy Lee"},
	{"a matrix", "0,1,1,0 / 1,0,0,1 / 1,0,0,0 / 0,1,0,0", "", "error: 4 columns…matrices"},
	{"two long rows", lines("%[1]d", 1) + ",1,2,3,4,5,6,7,8,9 / 1,2,3,4,5,6,7,8,9,0", "", "error: 10 columns…and 2 more"},
	{"four columns and a set one", "1 2 1 50 / 3 4 1 60", "time=4", "1|2|50 / 3|4|60"},
	{"four columns under KONECT's header", "% sym positive / 1 2 1 50", "", "1|2"},
	{"four columns of an edge list", "1 2 1 50", "format=edges", "1|2"},
	{"a third of dates and clocks", "a b 2024-03-01 10:30 / b c 2024-03-02 11:00", "", "a|b / b|c"},
	{"a kind of link in the middle", "ann\tpp\tbob / bob\tpd\tcy", "", "error: 3 columns…edges.target"},
	{"a kind of link between numbers", "1 knows 2 / 2 knows 3 / 3 knows 1", "", "error: do not look like ids"},
	{"a letter before the ends", "e 1 2 / e 2 3 / e 3 1", "", "error: do not look like ids"},
	{"a time before the ends", lines("%[3]d %[1]d %[2]d", 12), "", "error: do not look like ids"},
	{"a row number before the ends", lines("%[1]d,%[2]d,%[1]d", 12) + " / 12,1,5", "", "error: do not look like ids"},
	{"a constant word", "1,follows / 2,follows / 3,follows / 3,follows", "", "error: do not look like ids"},
	{"neighbours after a colon", "1: 2 3 / 2: 3 1", "", "error: holds lists"},
	{"a hub's rows first", "7 1 1 / 7 2 1 / 7 3 2", "", "7|1 / 7|2 / 7|3"},
	{"names with blanks", "Ann Lee Bo Ray {} / Bo Ray Cy Do {}", "", "error: 5 columns…blanks need quotes"},
	{"features before the label", "1\t0\t1\tA / 2\t1\t1\tB", "nodes", "error: nodes.group"},
	{"features and a set label", "1\t0\t1\tA / 2\t1\t1\tB", "nodes group=-1", "1|A / 2|B"},
	{"two columns of labels", strings.Repeat("0,5 / 1,6 / ", 4), "nodes", "error: repeats its values…nodes.id"},
	{"a second table", "id,name / 1,ann / 2,bob /  / source,target / 1,2", "", "error: input:5:…second header"},
	{"TGF", "1 ann / 2 bob / # / 1 2", "", "error: input:3:…second section"},
	{"LGL", "# ann / bob 1.5 / cy 2 / # bob / cy 1", "", "error: input:1:…LGL"},
	{"LGL without weights", "# 0 / 1 / 2 / # 1 / 2", "", "error: LGL"},
	{"counts in comments above a path", "# 4 / # 3 / 1 2 / 2 3 / 3 4", "", "1|2 / 2|3 / 3|4"},
	{"sections that name no node", "# 2020 / 1 2 / 2 3 / # 2021 / 3 4", "", "1|2 / 2|3 / 3|4"},
	{"sections in which a source comes again", "# 1 / 1 2 / 1 3 / # 2 / 2 3", "", "1|2 / 1|3 / 2|3"},
	{"GDF", "nodedef>name VARCHAR,label VARCHAR / a,b", "", "error: GDF"},
	{"Pajek", "% made up / *Vertices 2 / *Edges / 1 2", "", "error: Pajek"},
}

var countCases = []textCase{
	{"nodes and edges", "3 5 / 1 2 / 2 3 / 3 1 / 1 3 / 2 1", "", "1|2 / 2|3 / 3|1 / 1|3 / 2|1"},
	{"above weighted rows", "4 3 / 1 2 7 / 2 3 9 / 3 4 9", "", "1|2 / 2|3 / 3|4"},
	{"a matrix's size without its banner", "4 4 3 / 1 2 / 2 3 / 3 4", "", "1|2 / 2|3 / 3|4"},
	{"a tree, or an edge", "4 3 / 1 2 / 2 3 / 3 4", "", "error: input:1:…count the nodes…edges.header"},
	{"declared an edge", "4 3 / 1 2 / 2 3 / 3 4", "header=false", "4|3 / 1|2 / 2|3 / 3|4"},
	{"declared counts", "4 3 / 1 2 / 2 3 / 3 4", "header=true", "1|2 / 2|3 / 3|4"},
	{"another number of rows", "5 4 / 4 3 / 3 2 / 2 1", "", "5|4 / 4|3 / 3|2 / 2|1"},
	{"a larger id far down", "3 600 / " + strings.Repeat("1 2 / ", 599) + "1 4", "", "3|600 / " + strings.Repeat("1|2 / ", 599) + "1|4"},
	{"a file that was cut short", "3 600 / " + strings.Repeat("1 2 / ", 200), "", "error: input:1:…200 rows follow"},
	{"sparse ids, the newest first", "1010 1020 / " + strings.Repeat("1000 1010 / ", 200), "", "1010|1020" + strings.Repeat(" / 1000|1010", 200)},
	{"a loop with its time", "2 2 1600000000 / " + strings.Repeat("1 2 1500000000 / ", 200), "", "2|2" + strings.Repeat(" / 1|2", 200)},
	{"a loop with its weight, or a size", "2 2 4 / 1 2 1 / 2 1 3 / 1 1 2 / 1 2 5", "", "error: input:1:…edges.header"},
	{"letters that start like DIMACS", "p q 1 1600000000 / q p 2 1600000001", "", "p|q / q|p"},
	{"times first, the newest on top", "90 3 1 / 80 1 2 / 70 2 3 / 60 1 3", "source=2 target=3", "3|1 / 1|2 / 2|3 / 1|3"},
	{"a tree with times, the newest first", "4 3 90 / 3 1 80 / 2 1 70 / 1 0 60", "", "4|3 / 3|1 / 2|1 / 1|0"},
	{"a short row", "5 4 / 4 3 1 / 3 2 1 / 2 1 1", "", "error: input:1:…2 fields"},
	{"DIMACS", "c made up / p edge 3 2 / e 1 2 / e 2 3", "", "error: DIMACS…edges.comment"},
	{"DIMACS as advised", "c made up / p sp 3 2 / a 1 2 9 / a 2 3 9", "comment=cp source=2 target=3", "1|2 / 2|3"},
	{"a footer in any language", "src,dst / ann,bob / bob,cy / cy,ann / Razem,3 / ", "", `error: "Razem"…footer`},
	{"a footer above empty rows", "src;dst / " + strings.Repeat("ann;bob / ", 1000) + "Ergebnis;1.000 / ; / ;", "", `error: "Ergebnis"…footer`},
	{"a last id that is a number", "src,dst / ann,bob / bob,cy / cy,ann / di,17", "", "ann|bob / bob|cy / cy|ann / di|17"},
	{"words beside numbers", "src,dst / ann,1 / bob,2 / cy,1 / di,3", "", "ann|1 / bob|2 / cy|1 / di|3"},
}

var firstRowCases = []textCase{
	{"names of people", "Tom Page,Sue Head / Al Bell,Di Fox / Di Fox,Ed Oak", "", `error: edges.header…["Tom Page" "Sue Head"]`},
	{"names of columns", "Follower Name,Friend Name / Al Bell,Di Fox", "", "Al Bell|Di Fox"},
	{"names that end in id", "mentor_id,mentee_id / ann,bob", "", "ann|bob"},
	{"pandas' numbers above words", "0,1 / ann,bob / bob,cy", "", "ann|bob / bob|cy"},
	{"pandas' numbers above labels", "0,1 / 0,red / 1,blue", "nodes", "0|red / 1|blue"},
	{"pandas' numbers above long ids", "0,1 / 70001,70002 / 70002,70003", "", "70001|70002 / 70002|70003"},
	{"an edge from 0 to 1", "0,1 / 1,2 / 2,0", "", "0|1 / 1|2 / 2|0"},
	{"other numbers above words", "2023,2024 / ann,bob / bob,cy", "", "error: edges.header"},
	{"the followee first", "followee_name,follower_name / ann,bob", "", "bob|ann"},
	{"an index in a comment", "# index, name, group / 0,ann,A / 1,bob,B", "nodes", "0|A / 1|B"},
	{"Neo4j's names", "personId:ID(Person),age,group / p,3,A", "nodes", "p|A"},
}

var toolCases = []textCase{
	{"write.table", `"from" "to" / "1" 5 6 / "3" 7 8`, "", "5|6 / 7|8"},
	{"write.table without names", `"V1" "V2" / "1" "a" "b" / "2" "b" "c"`, "", "a|b / b|c"},
	{"write.table without quotes", "from\tto / 1\t5\t6 / 2\t7\t8", "", "5|6 / 7|8"},
	{"write.table of labels", `"house" / "ann" "X" / "bob" "Y"`, "nodes", "ann|X / bob|Y"},
	{"a header that is just short", "src,dst / 4,5,6 / 7,8,9", "", "error: input:2:…3 fields"},
	{"NetworkX", "a b {} / b c {'weight': 2, 'kind': 'x y'}", "", "a|b / b|c"},
	{"NetworkX with commas in each row", "a b {'x': 1, 'y': 2} / b c {'x': 1, 'y': 2}", "", "a|b / b|c"},
	{"NetworkX with a delimiter", "1,2,{'x': 1, 'y': 2} / 2,3,{}", "", "1|2 / 2|3"},
	{"backslashes", `id,bio,group / 1,"a \"b\", c",A / 2,"27\"",B / 3,"x \"y / z\"",C / "4\"",x,D`, "nodes", `1|A / 2|B / 3|C / 4"|D`},
	{"a backslash that ends a field", `id,path,group / 1,"C:\",A / 2,"D:\","B"`, "nodes", "1|A / 2|B"},
	{"Hive", "1\x012\x012024-05-01 09:30:00 / 3\x014\x012024-05-02 09:30:00", "", "1|2 / 3|4"},
	{"Hive with commas in a field", "1\x012\x01a,b,c,d / 3\x014\x01e,f,g,h", "source=1", "1|2 / 3|4"},
	{"sqlcmd", "who  whom / ---- ---- /    1    2 /  / (1 rows affected)", "", "1|2"},
	{"a count that looks like a row", "who whom / --- ---- / a b / (1 row)", "", "a|b"},
	{"mysql", "+-----+-----+ / | src | dst | / +-----+-----+ / |   1 |   2 | / +-----+-----+ / 1 row in set (0.00 sec)", "", "1|2"},
	{"a box", "┌─────┬─────┐ / │ src │ dst │", "", "error: console"},
}

var lostRowCases = []textCase{
	{"a hashtag among blanks", "ann #go / #go bob", "", "error: input:2:…edges.comment"},
	{"hashtags among tabs", "#go\t#c / #c\t#zig", "", "error: input:1:…edges.comment"},
	{"a hashtag declared a row", "ann #go / #go bob", "comment=none", "ann|#go / #go|bob"},
	{"an edge of numbers commented out", "1 2 / #3 4 / 5 6", "", "1|2 / 5|6"},
	{"stray quotes among tabs", "id\tbio\tgroup / a\t\"so\tA / b\tx\tB / c\t27\"\tA", "nodes", "error: input:2:…stray quotes"},
	{"stray quotes among commas", `id,bio,group / 1,"so,A / 2,27",B`, "nodes", "error: input:2:…stray quotes"},
	{"prose over two lines", `id,bio,group / 1,"so, yes / or, no",B`, "nodes", "1|B"},
	{"a total under numbers", "src,dst / 1,2 / 3,4 / Total,2", "", "error: input:4:…Total"},
	{"a total under words", "src,dst / ann,bob / bob,cy / TOTAL,2", "", "error: input:4:…TOTAL"},
	{"a total under nodes", "id,group / 1,A / 2,B / Total,2", "nodes", "error: input:4:…Total"},
	{"total as a word", "src,dst / sub,total / total,sum", "", "sub|total / total|sum"},
	{"NA among names", `"from","to" / "ann","bob" / "bob",NA`, "", "error: input:3:…id is missing"},
	{"null among names", "src,dst / ann,bob / null,bob", "", "error: input:3:…id is missing…quotes"},
	{"a node named null", `src,dst / ann,bob / "null",bob`, "", "ann|bob / null|bob"},
	{"index 0 in a matrix", patternBanner + "3 3 1 / 2 0", "", "error: input:3:…start at 1"},
	{"one triangle as directed", patternBanner + "3 3 1 / 2 1", "directed=true", "error: symmetric…edges.directed"},
	{"directions that differ", "Source,Target,Type / 1,2,Directed / 2,3,Undirected", "", "error: input:3:…edges.directed"},
	{"directions that differ, under a setting", "Source,Target,Type / 1,2,Directed / 2,3,Undirected", "directed=true", "1|2 / 2|3"},
}

func TestPositions(t *testing.T)      { runCases(t, positionCases) }
func TestCounts(t *testing.T)         { runCases(t, countCases) }
func TestFirstRows(t *testing.T)      { runCases(t, firstRowCases) }
func TestWhatToolsWrite(t *testing.T) { runCases(t, toolCases) }
func TestNoRowIsLost(t *testing.T)    { runCases(t, lostRowCases) }

func TestBackslashesBeyondTheHead(t *testing.T) {
	got := readText("src,dst,note\n"+strings.Repeat("1,2,x\n", 8000)+`3,4,"a \"b\", c"`+"\n5,6,\"27\\\"\"\n7,8,\"y\"\n", "", defaultPace())
	if must(t, got.err); len(got.rows) != 8003 {
		t.Errorf("got %d rows", len(got.rows))
	}
}

func TestDeclarations(t *testing.T) {
	type declared struct{ directed, bipartite, deletions bool }
	for input, want := range map[string]declared{
		"% asym unweighted\n1 2":                 {directed: true},
		"% sym dynamic\n1 2 +1 5":                {deletions: true},
		"% sym signed\n1 2 -1 5":                 {},
		"# Directed graph, asym in part\n1 2":    {},
		"Source,Target,Type\n1,2,Directed":       {directed: true},
		"sender,receiver,Type\n1,2,Undirected":   {},
		"src,dst,type\n1,2,friend":               {},
		"user_id,followerId\n1,2":                {directed: true},
		"from,recipient\n1,2":                    {directed: true},
		"src,dst,follower_count\n1,2,3":          {},
		":START_ID(Member),:END_ID(Topic)\n1,1":  {bipartite: true},
		":START_ID(Member),:END_ID(Member)\n1,2": {},
	} {
		got := readText(input, "", defaultPace())
		if found := (declared{got.info.IsDirected(), got.info.Bipartite, got.err == nil && got.info.Layout.Has(schemas.Sign)}); got.err != nil || found != want {
			t.Errorf("%q: got %+v, %v", input, found, got.err)
		}
	}
}

func TestUnusedTime(t *testing.T) {
	for input, want := range map[string]string{
		"src,dst,wann\n1,2,2024-01-05": "wann", "1,2,2024-01-05": "column 3", "1,2,1704412800": "column 3", "src,dst,followedAt\n1,2,17": "followedAt", "src,dst,sentiment\n1,2,3": "",
	} {
		if got := readText(input, "", defaultPace()); got.info.UnusedTime() != want {
			t.Errorf("%q: got %q, %v", input, got.info.UnusedTime(), got.err)
		}
	}
}

func TestAdjacencyListNamedEdges(t *testing.T) {
	for rows, want := range map[string]string{
		"1 2 3 4\n2 3 4 5\n3 4 5 1\n":         "error: its neighbours",
		"ann bob cy\nbob cy di\ncy ann bob":   "error: its neighbours",
		"1 2 9 7001\n2 3 8 7002\n3 1 9 7003":  "1|2 / 2|3 / 3|1",
		"ann bob kin\nbob cy kin\ncy ann foe": "ann|bob / bob|cy / cy|ann",
	} {
		readPath(writeFile(t, "g.edges", rows), "").check(t, want)
	}
}

func TestSeparateHeaderFile(t *testing.T) {
	const header, rows = ":START_ID,:END_ID,:TYPE\n", "1,2,KNOWS\n3,4,KNOWS\n"
	readPath(writeFiles(t, "a.csv", "ann,bob,KNOWS\nbob,cy,KNOWS\n", "a_header.csv", header), "").check(t, "error: sorts first")
	readPath(writeFiles(t, "a.csv", rows, "0_header.csv", header), "").check(t, twoEdgesRead)
}

func TestShownRowsAreNotStored(t *testing.T) {
	err := readAll(connectors.NewRequest(connectors.OfEdges, requestFor("-", "").Source), strings.NewReader("ann likes bob\n"), defaultPace()).err
	if stored := schemas.WithoutQuote(err); !strings.Contains(err.Error(), "ann") || strings.Contains(stored, "ann") {
		t.Errorf("shows %q, and stores %q", err, stored)
	}
}
