package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/kindred/kindred/schemas"
)

// inputCase is a small input, with " / " between lines. want lists, between
// " & ", what the digest of its result or else the error must hold.
type inputCase struct {
	name, edges, nodes, config string
	status                     int
	want                       string
}

func digest(result *schemas.Result) string {
	input := &result.Input
	text := fmt.Sprintf("rows=%d edges=%d scored=%d nodes=%d repeats=%s newest=%s groups=", input.Rows, input.Edges, input.ScoredEdges, input.Nodes, input.Repeats, input.NewestEdge)
	for _, group := range result.Groups {
		text += fmt.Sprintf("[%s %d+%d]", group.Name, group.Nodes, group.IsolatedNodes)
	}
	text += "; dropped="
	for _, dropped := range input.Dropped.Counts() {
		text += fmt.Sprintf("[%s %d]", dropped.Reason, dropped.Rows)
	}
	if r := result.Snapshot.Assortativity; r != nil {
		text += fmt.Sprintf(" r=%.4f", *r)
	}
	var labels []string
	for _, label := range result.Tuning.Groups {
		labels = append(labels, "{"+label.Label+" "+label.Group+"}")
	}
	return fmt.Sprintf("%s; theta=%s pairs=%d labels=%v %v", text, result.Snapshot.Theta.Status, len(result.Tuning.Pairs), labels, result.Warnings)
}

func (c inputCase) check(t *testing.T) {
	t.Chdir(t.TempDir())
	args := []string{"run", "--json", "-c", "k.yaml", "--edges", "e"}
	writeFile(t, "k.yaml", c.config)
	writeFile(t, "e", strings.ReplaceAll(c.edges, " / ", "\n"))
	if c.nodes != "" {
		writeFile(t, "n", strings.ReplaceAll(c.nodes, " / ", "\n"))
		args = append(args, "--nodes", "n")
	}
	got := runKindred(t, args...)
	_, text, _ := strings.Cut(got.stderr, "kindred: ")
	if got.status == exitDone {
		text = digest(&figuresIn(t, got.stdout)[0])
	}
	for want := range strings.SplitSeq(c.want, " & ") {
		if got.status != c.status || !strings.Contains(text, want) {
			t.Errorf("exit status %d with %s\nwant %d with %s", got.status, text, c.status, want)
		}
	}
}

func checkInputs(t *testing.T, cases []inputCase) {
	for _, test := range cases {
		t.Run(test.name, test.check)
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return packed.String()
}

func asUTF16(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func lines(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func TestIDsAndFiles(t *testing.T) {
	const matrix = "%MatrixMarket matrix coordinate pattern symmetric / "
	packed := gzipped(lines(5000, "%d,1"))
	checkInputs(t, []inputCase{
		{"leading zeros", "007,7", "", "edges: {self_loops: drop}", 0, "edges=1 & nodes=2"},
		{"twenty digits", "12345678901234567890,12345678901234567891", "", "", 0, "nodes=2"},
		{"a far id", "0 9000000000", "", "memory_limit: 4GB", 0, "nodes=2"},
		{"digits then letters", lines(70000, "%d,1") + "x,1", "", "", 0, "nodes=70001"},
		{"hashes in ids", "src,dst / c#,go / #tag,go", "", "", 0, "edges=2 & nodes=3"},
		{"a row or a comment", "#tag,go / c,go", "", "", 1, "e:1 & comment"},
		{"an empty id", "src,dst / a,b / a,", "", "", 1, "e:3 & edges.target is empty"},
		{"an empty id among listed nodes", "src,dst / a,b / ,b", "a,X / b,Y", "", 1, "e:3 & edges.source is empty"},
		{"a size line", matrix + "3 3 2 / 2 1 / 3 1", "", "", 0, "edges=2 & nodes=3"},
		{"a wrong size line", matrix + "3 3 5 / 2 1 / 3 1", "", "", 1, "5 & 2"},
		{"bipartite", "% bip unweighted / 1 1 / 1 2 / 2 1", "", "", 0, "edges=3 & nodes=4 & repeats=keep"},
		{"bipartite with a node table", "% bip unweighted / 1 1", "1 A", "", 2, "bipartite"},
		{"gzip", packed, "", "", 0, "edges=5000"},
		{"gzip cut short", packed[:len(packed)/2], "", "", 1, "gzip"},
		{"UTF-16 from a spreadsheet", asUTF16("Follows\r\n\r\nSrc\tDst\r\nå\tb\r\n"), "\ufeffid;label\r\nå; Ærø \r\nb;日本", "", 0, "[Ærø 1+0][日本 1+0]"},
		{"nothing", "", "", "", 1, "/e"},
		{"only a header", "src,dst / ", "", "", 1, "no edges"},
		{"no nodes", "a,b", "id,group / ", "", 1, "no nodes"},
		{"unknown columns", "id,a,b,created_at / 1,2,3,2026-01-01", "", "", 1, "id, a, b, created_at & edges.source"},
		{"columns by name and position", "id,A,b,c / 1,2,3,4", "", "edges: {source: a, target: -1}", 0, "edges=1"},
		{"a long line", "src,dst / a," + strings.Repeat("b", 17<<20), "", "", 1, "16 MiB"},
		{"too little memory", "1,2", "", "memory_limit: 5MB", 1, "memory_limit & Spark"},
	})
}

func TestLabels(t *testing.T) {
	const square = "a,b / c,d / a,c"
	const lenient = "checks: {max_unlabelled: 1}\n"
	checkInputs(t, []inputCase{
		{"NA is a group", "a,b / a,c", "a,NA / b,EU / c,", lenient, 0, "[EU 1+0][NA 1+0]; & [no_label 1]"},
		{"a repeated row", "a,b", "a,X / a,X / b,Y", "", 0, "edges=1"},
		{"letters", square, "a,A / b,A / c,B / d,B", "", 0, "r=0.3333"},
		{"numbers", square, "a,1 / b,1 / c,2 / d,2", "", 0, "r=0.3333"},
		{"negative numbers", square, "a,-2 / b,-2 / c,-1 / d,-1", "", 0, "r=0.3333"},
		{"on the edge rows", "src,dst,x,y / a,b,A,A / c,d,B,B / a,c,A,B", "", "edges: {source: src, target: dst, source_group: x, target_group: y}", 0, "r=0.3333"},
		{"one group", square, "a,A / b,A / c,A / d,A / e,A", "", 0, "[A 4+1] & theta=undefined pairs=0"},
		{"no labels", square, "", "", 0, "[all 4+0] & theta=undefined pairs=0"},
		{"a conflict", "a,b", "id,group / a,X / b,Y / a,Y", "", 1, `n:4: node "a" & nodes.conflicts`},
		{"the first wins", "a,b", "id,group / a,X / b,Y / a,Y", "nodes: {conflicts: first}", 0, "[X 1+0][Y 1+0]"},
		{"letter case", "a,b", "a,us / b,US", "", 1, "groups.case"},
		{"folded", "a,b", "a,us / b,US / a,Us", "groups: {case: fold}", 0, "[us 2+0] & {US us} {Us us} {us us}"},
		{"exact", "a,b", "a,us / b,US", "groups: {case: exact}", 0, "[US 1+0][us 1+0]"},
		{"inner blanks", "a,b", "a,New York / b,New\u00a0York", "", 1, "groups.case"},
		{"blanks and widths folded", "a,b", "a,New York / b,New  York / c,Ｎew York", "groups: {case: fold}", 0, "[new york 2+1]"},
		{"names for labels", "1,2", "Id,Label,party / " + lines(10, "%[1]d,n%[1]d,x"), "", 2, `"Label" & nodes.group & party`},
		{"names as asked for", "1,2", "Id,Label,party / " + lines(10, "%[1]d,n%[1]d,x"), "nodes: {group: label}", 0, "pairs=100"},
		{"accents either way", "a,b", "a,caf\u00e9 / b,cafe\u0301", "", 0, "[café 2+0]"},
		{"not UTF-8", "a,b", "id,group / a,caf\xe9 / b,x", "", 1, "n:2 & UTF-8"},
		{
			"labels as typed", "a,b", "id,group / a,NO / b,007 / c,18_24 / d,1.10 / e,true / f,7",
			"groups: {merge: [{name: m, labels: [NO, 007, 18_24, 1.10, true]}]}", 0, "[7 0+1][m 2+3]",
		},
		{"pooled", square, "a,A / b,A / c,B / d,C", "groups: {min_nodes: 2}", 0, "[A 2+0][other 2+0] & {B other} {C other}"},
		{"kept", square, "a,A / b,A / c,B / d,B", "groups: {keep: [A, Z]}", 0, `[group_not_kept 2] & "Z"`},
		{"missing", square, "a,A / b,A / c,-1", lenient + "groups: {missing: [-1]}", 0, "[no_node_row 1][no_label 1]"},
		{"too many unlabelled", square, "a,A / b,A / c,B", "", 3, "33.3% & checks.max_unlabelled"},
		{"all unlabelled", square, "id,group / a, / b,", "", 3, "100.0%"},
		{"too many groups", "1,2", lines(1001, "%[1]d,g%[1]d"), "", 1, "1000 groups & groups.min_nodes"},
		{"as many as allowed after pooling", "1,2", lines(20000, "%[1]d,g%[1]d"), "groups: {min_nodes: 2}", 0, "[other 2+19998]"},
		{"a misspelt key", "a,b", "", "history: {min_edgs: 10}", 2, "min_edgs & history.min_edges"},
	})
}

func TestRepeatsAndTimes(t *testing.T) {
	mirrored := lines(100, "a%[1]d,b%[1]d\nb%[1]d,a%[1]d")
	const days = "src,dst,ts / a,b,2026-01-01 23:30 / b,c,2026-01-02T00:30:00Z / c,d,2026-01-05 / "
	checkInputs(t, []inputCase{
		{"listed both ways", mirrored + "c,c / x,y", "", "", 0, "rows=202 edges=102 & repeats=collapse"},
		{"directed", mirrored, "", "edges: {directed: true}", 0, "edges=200 & repeats=keep"},
		{"in between", mirrored + lines(10, "x%d,y"), "", "", 1, "95.2% & edges.repeats"},
		{"mostly one way", mirrored + lines(23, "x%d,y"), "", "", 0, "edges=223 & repeats=keep"},
		{"the earliest stays", "src,dst,ts / a,b,9 / b,a,3 / a,b,5", "", "edges: {repeats: collapse}", 0, "edges=1 & newest=3"},
		{"loops", "a,a / a,b", "", "edges: {self_loops: drop}", 0, "[self_loop 1]"},
		{"a third column", "1 2 7 / 2 3 8", "", "", 0, "newest= "},
		{"whole then fractional", "src,dst,ts / " + lines(70000, "1,2,%d") + "a,b,0.5", "", "window: {to: 1.5}", 0, "edges=3 & newest=1"},
		{"a window", days, "", "window: {from: 2026-01-02, to: 2026-01-05}", 0, "edges=2 scored=1 & [after_window 1]"},
		{"a window in a zone", days, "", "timezone: America/New_York\nwindow: {from: 2026-01-02}", 0, "edges=3 scored=1"},
		{"the last days", days, "", "window: {last: 3d}", 0, "edges=3 scored=2"},
		{"rounded to days", days, "", "history: {resolution: 1d}\nwindow: {from: 2026-01-02 00:10}", 0, "scored=1"},
		{"a missing time", days + "d,e,", "", "", 1, "e:5 & missing_time"},
		{"dropped", days + "d,e,", "", "edges: {missing_time: drop}", 0, "edges=3 & [missing_time 1]"},
		{"first", days + "d,e,", "", "edges: {missing_time: first}\nwindow: {from: 2026-01-01 23:30}", 0, "edges=4 scored=3"},
		{"day or month first", "src,dst,ts / a,b,01/02/2026", "", "", 1, "e:2 & time_format"},
		{"day first", "src,dst,ts / a,b,01/02/2026", "", "edges: {time_format: '%d/%m/%Y'}\nwindow: {from: 2026-01-15}", 0, "scored=1 & newest=2026-02-01"},
		{"numbers are no dates", "src,dst,ts / a,b,1700000000", "", "window: {last: 9d}", 2, "time_unit"},
		{"until they have a unit", "src,dst,ts / a,b,1700000000", "", "edges: {time_unit: s}", 0, "newest=2023-11-14T22:13:20Z"},
		{"a window without times", "a,b", "", "window: {last: 9d}", 2, "--time"},
	})
}
