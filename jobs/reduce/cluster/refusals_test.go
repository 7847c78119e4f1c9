package cluster_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kindred/kindred/connectors/spark/sparktest"
	"github.com/kindred/kindred/jobs/reduce"
	"github.com/kindred/kindred/jobs/reduce/cluster"
	"github.com/kindred/kindred/schemas"
)

func readError(t *testing.T, plan *reduce.Plan) error {
	_, err := onSpark(t, plan)
	return err
}

func TestSettingsAreRefusedByNameBeforeConnecting(t *testing.T) {
	for set, name := range map[string]string{
		"nodes.conflicts=first":  "nodes.conflicts",
		"edges.time_format='%Y'": "edges.time_format",
		"edges.format=mtx":       "edges.format",
		"edges.format=graphml":   "edges.format",
		"edges.format=delta":     "edges.format",
		"nodes.format=edges":     "nodes.format",
		"edges.delimiter=space":  "edges.delimiter",
		"nodes.comment='#'":      "nodes.comment",
		"memory_limit=8GiB":      "memory_limit",
		"edges.time=ts":          "history.resolution",
	} {
		// The URL is refused too, but only after the settings.
		err := readError(t, newPlan(t, options("sc://", "/edges.csv", "/nodes.csv", set)))
		if _, ok := errors.AsType[reduce.SettingsError](err); !ok || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", set, err)
		}
	}
	requireError(t, readError(t, newPlan(t, options("sc://", "-", ""))), "edges.from", "standard input")
	requireError(t, readError(t, newPlan(t, options("sc://", "/lake/**/*.csv", ""))), "** in edges.from")
	requireError(t, readError(t, newPlan(t, options("sc://", "/edges.csv", ""))), "engine must look like")
}

// rowsOf splits a text at " / ". The row "..." repeats the one above it until it is
// past the lines that Kindred's own reader judges.
func rowsOf(text string) (rows []string) {
	for row := range strings.SplitSeq(text, " / ") {
		if row == "..." {
			rows = append(rows, slices.Repeat(rows[len(rows)-1:], cluster.SurveyedLines)...)
		} else {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestBadRowsFail(t *testing.T) {
	url := sparktest.Shared(t).URL
	const hourly = "history.resolution=1h"
	for name, c := range map[string]struct{ edges, nodes, set, want string }{
		"short row":         {edges: "src,dst,kind / a,b,1 / ... / secret,d", want: "wrong number of fields"},
		"long row":          {edges: "src,dst / a,b / ... / secret,d,e", want: "wrong number of fields"},
		"early short row":   {edges: "src,dst,kind / a,b,1 / secret,d", want: "edges.csv:3: the row has 2 fields"},
		"stray quote":       {edges: `src,dst / a,b / ... / "secret"x,d`, want: "stray quote"},
		"line break":        {edges: `src,dst / a,"b / secret,d"`, want: "not closed on its line"},
		"control character": {edges: "src,dst / a,b / secret\x1f,b", want: "a control character"},
		"title":             {edges: "My graph / src,dst / 1,2", want: "lines other than one header"},
		"comment":           {edges: "# a graph / 1,2", want: "cannot read comments"},
		"KONECT":            {edges: "% asym dynamic / 1 2 +1 5", want: "cannot read KONECT's format"},
		"id spaces":         {edges: ":START_ID(User),:END_ID(Post) / 1,1", want: "separate id spaces"},
		"blanks":            {edges: "1 2 / 3 4", want: "blanks separate"},
		"no rows":           {edges: "src,dst", want: "there are no edges in it"},
		"empty id":          {edges: "src,dst / a,b / ... / c,", want: "the id in edges.target is empty or marked as missing in 1 row"},
		"NA among numbers":  {edges: "src,dst / 1,2 / ... / 3,NA / 8,x", want: "is missing"},
		"swapped header":    {edges: "src,dst / 1,2 / ... / dst,src / 3,4", want: "in another order"},
		"Latin-1":           {edges: "src,dst / secret\xe5,b", want: "is not UTF-8 text"},
		"spoilt id":         {edges: "src,dst / 1,2 / ... / 1.23E+15,2", want: "edges.source: 1.23E+15 was saved as a floating-point number"},
		"footer":            {edges: "src,dst / 1,2 / ... / Total,2001", want: "it is a footer"},
		"NULL among words":  {edges: `src,dst / ann,"NA" / ... / ann,NULL`, want: "in edges.target, so the id is missing"},
		"two marks":         {edges: "src,dst / 1,2 / 2,3 / 3,-1 / ?,4", want: "marks a missing id"},
		"1900":              {edges: "src,dst,ts / 1,2,2024-01-01 / 2,3,1900-01-01 / 3,4,1753-01-01", set: hourly, want: "placeholder"},
		"unused zeros":      {edges: "src,dst,weight / 1,2,0.5 / 3,4,0.0", want: "set edges.weight"},
		"two directions":    {edges: "Source,Target,Type / 1,2,Directed / ... / 3,4,Undirected", want: "edges.directed"},
		"negative weight":   {edges: "src,dst,n / 1,2,1 / 3,4,-2", set: "edges.weight=n", want: `the weight "-2" is not a whole number`},
		"early end":         {edges: "src,dst,ts,gone / 1,2,5,4", set: "edges.ended=gone history.resolution=1", want: "the link ends (4) before it begins (5)"},
		"two units":         {edges: "src,dst,ts / 1,2,1700000000 / 3,4,1700000000000", set: "history.resolution=1", want: "the times mix units"},
		"half a bot":        {edges: "src,dst / a,b", nodes: "id,group,bot / a,X,t / a,X,f / b,X,f", set: "nodes.exclude=bot", want: `node "a" is left out by nodes.exclude`},
		"no resolution":     {edges: "src,dst,ts / a,b,1", want: "history.resolution"},
		"missing time":      {edges: "src,dst,ts / a,b,2026-01-01 / c,d,", set: hourly, want: "edges.missing_time"},
		"ambiguous date":    {edges: "src,dst,ts / a,b,2026-01-01 / ... / a,b,01/02/2026", set: hourly, want: `"01/02/2026" is neither`},
		"impossible date":   {edges: "src,dst,ts / a,b,2026-01-01 / ... / a,b,2026-02-30", set: hourly, want: `"2026-02-30" is neither`},
		"dates and numbers": {edges: "src,dst,ts / a,b,2026-01-01 / ... / c,d,5", set: hourly, want: "mix dates with plain numbers"},
		"NA among nodes":    {edges: "src,dst / 1,2", nodes: "id,group / 1,X / 2,Y / ... / NA,X", want: "is missing"},
		"conflict":          {edges: "src,dst / a,b", nodes: "id,group / a,X / a,Y / b,X", want: `node "a" has the label`},
		"conflict on edges": {edges: "src,dst,src_label,dst_label / a,b,X,X / b,c,Y,X", want: `node "b" has the label`},
		"letter case":       {edges: "src,dst / a,b", nodes: "id,group / a,X / b,x", want: "groups.case"},
		"half mirrored":     {edges: "src,dst / a,c / a,b / b,a / a,d / d,a / a,e / e,a / a,f / f,a / a,g / g,a", want: "edges.repeats"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			given := options(url, writeText(t, filepath.Join(t.TempDir(), "edges.csv"), rowsOf(c.edges)...), "", strings.Fields(c.set)...)
			if c.nodes != "" {
				given.Sets = append(given.Sets, "nodes.from="+writeText(t, filepath.Join(t.TempDir(), "nodes.csv"), rowsOf(c.nodes)...))
			}
			err := readError(t, newPlan(t, given))
			if requireError(t, err, c.want); err != nil && strings.Contains(schemas.WithoutQuote(err), "secret") {
				t.Errorf("an id would be stored with %v", err)
			}
		})
	}
}

func TestLongTimelineNamesAResolutionThatFits(t *testing.T) {
	url := sparktest.Shared(t).URL
	edges := writeText(t, filepath.Join(t.TempDir(), "edges.csv"), lines("src,dst,ts", randomEdges(5, 1000, 240), func(_ int, e edge) string {
		return fmt.Sprintf("%d,%d,%d", e.source, e.target, e.time().Unix())
	})...)
	const limit = 100
	reduceAt := func(resolution string) ([]counts, error) {
		plan := newPlan(t, options(url, edges, "", "edges.time_unit=s", "edges.repeats=keep", "history.resolution="+resolution))
		plan.Growth = false
		engine := cluster.New(plan)
		engine.LimitTimeline(limit)
		return reduceAll(t, engine, plan)
	}
	_, err := reduceAt("1h")
	named := regexp.MustCompile(`have 240 rows.* set history.resolution to (\w+),`).FindStringSubmatch(fmt.Sprint(err))
	if named == nil {
		t.Fatalf("got %v", err)
	}
	got, err := reduceAt(named[1])
	if err != nil {
		t.Fatal(err)
	}
	if rows := len(got[0].All.Rows); named[1] != "6h" || rows != 40 {
		t.Errorf("got %d rows at %s", rows, named[1])
	}
}
