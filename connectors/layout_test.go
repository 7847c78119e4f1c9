package connectors

import (
	"slices"
	"strings"
	"testing"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
)

type wanted = [schemas.UsualRoles]string

func asking(of string, columns wanted) Request {
	request := NewRequest(of, config.Source{})
	for role, column := range columns {
		request.Fields[role].Column = column
	}
	return request
}

func TestChoose(t *testing.T) {
	edges := func(w wanted) Request { return asking(OfEdges, w) }
	nodes := func(w wanted) Request { return asking(OfNodes, w) }
	for _, c := range []struct {
		name    string
		request Request
		// header has an empty name for each column where there is none.
		header string
		// want lists the chosen columns by role, or is a phrase of the error.
		want string
	}{
		{"usual names", edges(wanted{}), "Created At,followee_id,x,Follower-ID", "Follower-ID,followee_id,Created At"},
		{"two columns", edges(wanted{}), "a,b", "a,b"},
		{"two columns, one known", edges(wanted{}), "user_id,follower_id", "follower_id,user_id"},
		{"two columns, one a time", edges(wanted{}), "a,ts", "cannot tell"},
		{"two columns, label first", nodes(wanted{}), "Country,user_name", "user_name,Country"},
		{"two columns, countries as nodes", nodes(wanted{}), "country,region", "country,region"},
		{"unknown names", edges(wanted{}), "id,a,b,created_at", "the columns are id, a, b, created_at"},
		{"only the label unknown", nodes(wanted{}), "id,name,country", "set nodes.group in a config, or pass --set nodes.group=COLUMN;"},
		{"no header", edges(wanted{}), ",,", "column 1,column 2"},
		{"no header, time first", edges(wanted{schemas.Time: "1"}), ",,", "column 2,column 3,column 1"},
		{"from the end", nodes(wanted{schemas.Group: "-1"}), ",,,", "column 1,column 4"},
		{"past the end", edges(wanted{schemas.Time: "3"}), ",", "no column 3"},
		{"far before the start", edges(wanted{schemas.Time: "-9223372036854775808"}), ",", "no column -9"},
		{"a number as a name", nodes(wanted{schemas.Group: "2020"}), "id,2019,2020", "id,2020"},
		{"the exact case wins", nodes(wanted{schemas.Group: "x"}), "id,X,x", "id,x"},
		{"a name twice", nodes(wanted{schemas.Group: "x"}), "id,x,x", "give a position"},
		{"two usual names", edges(wanted{}), "src,dst,date,ts", "set edges.time"},
		{"no time", edges(wanted{schemas.Time: "none"}), "src,dst,date,ts", "src,dst"},
		{"one column twice", edges(wanted{schemas.Source: "a", schemas.Target: "1"}), "a,b", "are both a"},
		{"labels on the rows", edges(wanted{}), "src,dst,src_label,dst_label", "src,dst,src_label,dst_label"},
		{"labels from nodes instead", EdgeRequest(&config.Config{Nodes: config.Nodes{Source: config.Source{From: "users.csv"}}}), "src,dst,src_label,dst_label", "src,dst"},
		{"one usual label column", edges(wanted{}), "src,dst,src_label", "src,dst"},
		{"one given label column", edges(wanted{schemas.TargetGroup: "x"}), "src,dst,x", "set both"},
	} {
		t.Run(c.name, func(t *testing.T) {
			columns := Columns{Names: strings.Split(c.header, ",")}
			if columns.Count = len(columns.Names); strings.Trim(c.header, ",") == "" {
				columns.Names = nil
			}
			_, report, err := c.request.Choose("table", columns)
			if err != nil {
				if !strings.Contains(c.want, " ") || !strings.Contains(err.Error(), c.want) {
					t.Fatalf("got %v, want %s", err, c.want)
				}
				return
			}
			var chosen []string
			for _, use := range report.Columns {
				chosen = append(chosen, use.Column)
			}
			if got := strings.Join(chosen, ","); got != c.want || len(chosen)+len(report.Unused) != columns.Count {
				t.Errorf("got %s and unused %q, want %s", got, report.Unused, c.want)
			}
		})
	}
}

func TestChooseReportsWhatWasInferred(t *testing.T) {
	request := asking(OfNodes, wanted{schemas.Group: "-1"})
	_, report, err := request.Choose("features", Columns{Count: 1002})
	want := []schemas.ColumnUse{{Setting: "nodes.id", Column: "column 1", Inferred: true}, {Setting: "nodes.group", Column: "column 1002"}}
	if err != nil || !slices.Equal(report.Columns, want) || report.Unused[len(report.Unused)-1] != "970 more" {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestChoosePointsOutAnUnusedTime(t *testing.T) {
	columns := Columns{Names: []string{"src", "dst", "format", "followed_at"}, Count: 4}
	for time, want := range map[string]bool{"": true, "none": false, "format": false} {
		request := asking(OfEdges, wanted{schemas.Time: time})
		_, report, err := request.Choose("follows", columns)
		if got := strings.Contains(strings.Join(report.Notes, ""), `"followed_at"`); err != nil || got != want {
			t.Errorf("with the time %q: got %q, %v", time, report.Notes, err)
		}
	}
}
