package main

import (
	"strings"
	"testing"
)

func TestWordsForNoLabel(t *testing.T) {
	const path, lenient = "a,b / b,c / c,d", "checks: {max_unlabelled: 1}\n"
	checkInputs(t, []inputCase{
		{"words for NULL", path, `id,group / a,X / b,X / c,NULL / d,#N/A / e,NaN / f,\\N / g,null`, lenient, 0, "groups=[X 2+0]; & [no_label 2]"},
		{"NULL made a group", "a,b", "id,group / a,X / b,NULL", "groups: {merge: [{name: none, labels: ['NULL']}]}", 0, "[X 1+0][none 1+0]"},
		{"NA among numbers", path, "id,group / a,0 / b,1 / c,1 / d,NA", lenient, 0, "groups=[0 1+0][1 2+0]; & [no_label 1]"},
		{"NA among numbers on the edge rows", "src,dst,src_group,dst_group / a,b,1,2 / b,c,2,NA", "", lenient, 0, "edges=1 & [no_label 1]"},
		{"marks among numbers", path, "id,group / a,0 / b,1 / c,. / d,?", lenient, 0, "groups=[0 1+0][1 1+0];"},
		{"marks among words", path, "id,group / a,X / b,X / c,? / d,?", "", 0, "[? 2+0]"},
		{"NULL as clients show it", path, "id,group / a,X / b,Y / c,(null) / d,[NULL]", lenient, 0, "groups=[X 1+0][Y 1+0];"},
		{"NA among codes and a word", path, "id,group / a,US / b,DE / c,NA / d,unknown", "", 0, "[NA 1+0]"},
		{"floats with more zeros", path, "id,group / a,10 / b,10.00 / c,0.000 / d,0", "", 0, "groups=[0 2+0][10 2+0];"},
		{"NA among words", path, "id,group / a,EMEA / b,APAC / c,NA / d,NA", "", 2, "NA & groups.missing"},
		{"NA declared missing", path, "id,group / a,EMEA / b,APAC / c,NA / d,NA", lenient + "groups: {missing: [NA]}", 0, "[no_label 2]"},
		{"NA declared a group", path, "id,group / a,EMEA / b,APAC / c,NA / d,NA", "groups: {missing: []}", 0, "[NA 2+0]"},
		{"floats", path, "id,group / a,1 / b,1.0 / c,-2.0 / d,-2 / e,1.5", "", 0, "[-2 2+0][1 2+0][1.5 0+1] & {1.0 1}"},
		{"floats in the settings", path, "id,group / a,1.0 / b,1.0 / c,2.0 / d,2.0", "groups: {keep: ['1.0']}", 0, "groups=[1 2+0];"},
	})
}

func TestUselessLabelsNameTheCause(t *testing.T) {
	checkInputs(t, []inputCase{
		{"an empty Label", "1,2", "Id,Label,party / 1,,x / 2,,y", "", 2, `"Label" & nodes.group & party`},
		{"names on the edge rows", "Source,Target,Source Label,Target Label / " + lines(9, "a%[1]d,b%[1]d,A%[1]d,B%[1]d"), "", "", 2, "names & edges.source_group"},
		{"half a bot", "1,2", "id,group,bot / 1,X,t / 1,X,f / 2,X,f", "nodes: {exclude: bot}", 1, "n:3 & left out by nodes.exclude in one row"},
		{"ids that do not match", "src,dst / u1,u2 / u2,u3", "id,group / 1,X / 2,Y", "", 3, `max_unlabelled & "u1" and "u2" & "1"`},
	})
}

func TestLabelsByRowNumber(t *testing.T) {
	const labels = "0 / 0 / 1 / 1"
	checkInputs(t, []inputCase{
		{"from 0", "2,3 / 1,0", labels, "", 0, "edges=2 & r=1.0000"},
		{"from 1", "1,2 / 3,4", labels, "", 0, "edges=2 & r=1.0000"},
		{"from 0, under what may be pandas' header", "2,3 / 1,0", "0 / " + labels, "", 2, "nodes.header"},
		{"from 0, under a header that is set", "2,3 / 1,0", "0 / " + labels, "nodes: {header: true}", 0, "edges=2 & r=1.0000"},
		{"from either", "1,2 / 2,3", labels, "", 2, "nodes.first_id"},
		{"from the setting", "1,2 / 2,3", labels, "nodes: {first_id: 0}", 0, "[0 1+1][1 2+0]"},
	})
}

func TestPlaceholderIDs(t *testing.T) {
	checkInputs(t, []inputCase{
		{"a lone -1", "src,dst / 0,1 / 2,-1 / 3,-1", "", "", 1, `e:3 & "-1" & missing`},
		{"-1 among other negatives", "src,dst / 0,1 / 1,2 / 2,-1 / 3,-7", "", "", 0, "nodes=6"},
		{"-1 as a listed node", "src,dst / 0,1 / 1,-1", "id,group / 0,X / 1,X / -1,Y", "", 0, "edges=2"},
		{"a question mark", "src,dst / 0,1 / 2,?", "", "", 1, `e:3 & "?"`},
		{"two marks", "src,dst / 0,1 / 1,2 / 2,-999 / ?,3", "", "", 1, `e:4 & "-999" & missing`},
		{"a mark beside a word", "src,dst / 0,1 / 1,2 / 2,unbekannt / 3,-1", "", "", 1, `e:5 & "-1"`},
		{"an abbreviation", "src,dst / 0,1 / 2,n.a.", "", "", 1, `e:3 & "n.a."`},
		{"a sign among names", "src,dst / " + lines(9, "%[1]d,%[1]d") + "a,b / c,d / e,?", "", "", 0, "edges=12"},
		{"a footer", "src,dst / 0,1 / 2,3 / Summe,2", "", "", 1, "e:4 & footer"},
	})
}

func TestUnusedWeights(t *testing.T) {
	late := "src,dst,weight / " + lines(9000, "%d,1,0.5") + "5,6,0.0"
	allPairs := "src,dst,kennt / " + lines(1, "%d,1,1") + lines(2, "%d,2,1") + lines(3, "%d,3,0") + lines(4, "%d,4,0") + lines(5, "%d,5,0")
	checkInputs(t, []inputCase{
		{"a zero far down", late, "", "", 2, "e:9002 & edges.weight"},
		{"ignored", late, "", "edges: {weight: none}", 0, "edges=9001"},
		{"used", "src,dst,tie / 1,2,0 / 1,3,1", "", "edges: {weight: tie}", 0, "edges=1"},
		{"ties without a header", "1,2,1 / 1,3,0", "", "", 2, "e:2 & edges.weight"},
		{"a table of all pairs", "src,dst,is_friend / 1,2,1 / 1,3,0", "", "", 2, "e:3 & edges.weight"},
		{"ties as Postgres exports them", "src,dst,is_friend / 1,2,t / 1,3,f", "", "", 2, "e:3 & edges.weight"},
		{"true and false as weights", "src,dst,is_friend / 1,2,t / 1,3,FALSE / 2,3,yes", "", "edges: {weight: is_friend}", 0, "edges=2 & [zero_weight 1]"},
		{"all pairs, under any name", allPairs, "", "", 2, "each pair of the 6 nodes & edges.weight & kennt"},
		{"all pairs, of which some are ties", allPairs, "", "edges: {weight: kennt}", 0, "edges=3"},
		{"all pairs with their messages", strings.ReplaceAll(allPairs, ",0", ",7"), "", "", 0, "edges=15"},
		{"all pairs with a column of times", strings.Replace(allPairs, "kennt", "year", 1), "", "", 0, "edges=15"},
		{"all pairs as edges", allPairs, "", "edges: {weight: none}", 0, "edges=15"},
		{"as many rows as pairs", "src,dst,kennt / " + strings.Repeat(lines(5, "%d,5,0"), 3), "", "", 0, "edges=15"},
		{"zeros in another column", "src,dst,is_mutual / 1,2,0 / 1,3,1", "", "", 0, "edges=2"},
	})
}

func TestLogsAndDirection(t *testing.T) {
	const pair = "a%[1]d,b%[1]d\nb%[1]d,a%[1]d"
	checkInputs(t, []inputCase{
		{"a log of answers", "src,dst / " + lines(100, pair) + lines(20, pair), "", "", 0, "edges=240 & repeats=keep"},
		{"a few repeats", "src,dst / " + lines(100, pair) + lines(3, pair), "", "", 1, "3.0% & edges.repeats"},
		{"mutual follows", "follower,followee / " + lines(10, pair), "", "", 0, "edges=20 & repeats=keep"},
		{"follows declared undirected", "follower,followee / " + lines(10, pair), "", "edges: {directed: false}", 0, "edges=10"},
	})
}

func TestTimesThatCannotBeRight(t *testing.T) {
	const header, seconds = "src,dst,ts / ", "edges: {time_unit: s}"
	modern := header + lines(10, "%[1]d,20,170000000%[1]d")
	checkInputs(t, []inputCase{
		{"seconds among milliseconds", modern + "1,2,1700000000000", "", "edges: {time_unit: ms}", 1, "10 of the times & 1970"},
		{"only seconds as milliseconds", modern, "", "edges: {time_unit: ms}", 1, "1970 & edges.time_unit"},
		{"mixed without a unit", modern + "1,2,1700000000000", "", "", 1, "mix units"},
		{"placeholders", modern + "1,2,0 / 2,3,0", "", seconds, 1, "2 rows & edges.missing_time"},
		{"placeholders in a zone", header + "1,2,2024-01-01" + strings.Repeat(" / 2,3,1970-01-01", 2), "", "timezone: Asia/Tokyo", 1, "placeholder"},
		{"placeholders dropped", modern + "1,2,0 / 2,3,0", "", "edges: {time_unit: s, missing_time: drop}", 0, "edges=10 & [missing_time 2]"},
		{"other calendars' starts", header + "1,2,2024-01-01 / 2,3,1900-01-01 / 3,4,1753-01-01", "", "timezone: Europe/Amsterdam", 1, "2 rows & placeholder"},
		{"other calendars' starts dropped", header + "1,2,2024-01-01 / 2,3,1899-12-30 / 3,4,1970-01-01", "", "edges: {missing_time: drop}", 0, "edges=1 & [missing_time 2]"},
		{"-1 among seconds", modern + "1,2,-1 / 2,3,-1", "", "", 1, "2 rows & placeholder"},
		{"old dates", header + "1,2,1859-01-01 / 2,3,1905-06-30 / 3,4,2001-01-01", "", "edges: {missing_time: drop}", 0, "edges=3"},
		{"seconds before 1970", modern + "1,2,-300000000 / 2,3,-200000000", "", "edges: {missing_time: drop}", 0, "edges=12"},
		{"years from 1900", header + "1,2,1900-01-01 / 2,3,1900-01-01 / 3,4,1931-01-01 / 4,5,2001-01-01", "", "edges: {missing_time: drop}", 0, "edges=4"},
		{"a clock that starts at 0", header + "1,2,0 / 2,3,0 / 3,4,60", "", "edges: {time_unit: s, missing_time: drop}", 0, "edges=3"},
		{"years from 1970", header + "1,2,1970-01-01 / 2,3,1970-01-01 / 3,4,1971-01-01 / 4,5,2001-01-01", "", "", 0, "edges=4"},
		{"the future", header + "1,2,2024-01-01 / 2,3,2199-01-01", "", "", 1, "2199-01-01 & future"},
		{"the future left out", header + "1,2,2024-01-01 / 2,3,2199-01-01", "", "window: {to: 2025-01-01}", 0, "edges=1"},
	})
}

func TestAsOfBesideUnusedDates(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "e.csv", "src,dst,wann\n1,2,2024-01-01\n2,3,2024-03-01\n")
	args := []string{"run", "--edges", "e.csv", "--as-of", "2024-02-01"}
	if got := runKindred(t, args...); got.status == exitDone || !strings.Contains(got.stderr, `edges.time to "wann"`) {
		t.Errorf("got status %d with %s", got.status, got.stderr)
	}
	if got := runKindred(t, append(args, "--time", "none")...); got.status != exitDone {
		t.Errorf("with no time: %s", got.stderr)
	}
}
