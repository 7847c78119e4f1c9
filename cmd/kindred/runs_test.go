package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/kpa/links"
	"github.com/kindred/kindred/schemas"
	"github.com/kindred/kindred/schemas/schemastest"
)

// storeFolder holds a store, and a config for it whose source cannot be resolved.
type storeFolder struct {
	*testing.T
	path string
}

func newStoreFolder(t *testing.T, records ...*schemas.Record) storeFolder {
	t.Helper()
	folder := storeFolder{t, t.TempDir()}
	folder.check(os.WriteFile(filepath.Join(folder.path, "c.yaml"), []byte("edges: {from: '${UNSET_DB}'}\nresults: {to: r.db}\n"), 0o600))
	for _, record := range records {
		s, err := store.Open(t.Context(), config.Results{To: filepath.Join(folder.path, "r.db")}, store.Write)
		folder.check(err)
		publish := record.Run.Published
		record.Run.FinishedAt = new(record.Run.StartedAt.Add(2 * time.Second))
		folder.check(s.Finish(t.Context(), schemas.Set{record}, func(_, _ *schemas.Record) bool { return publish }))
		folder.check(s.Close())
	}
	return folder
}

func (f storeFolder) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// expect runs a command line and returns its standard output. The parts must be
// in that or in the standard error, whatever the width of the columns.
func (f storeFolder) expect(status int, line string, parts ...string) string {
	f.Helper()
	var stdout, stderr bytes.Buffer
	args := append(strings.Split(line, " "), "-c", filepath.Join(f.path, "c.yaml"))
	if got := execute(f.Context(), args, nil, &stdout, &stderr); got != status {
		f.Errorf("kindred %s: exit status %d, want %d\n%s", line, got, status, &stderr)
	}
	words := strings.Join(strings.Fields(stdout.String()+stderr.String()), " ")
	for _, part := range parts {
		if !strings.Contains(words, part) {
			f.Errorf("kindred %s: no %q in\n%s%s", line, part, &stdout, &stderr)
		}
	}
	return stdout.String()
}

// ids runs a command line that prints runs as JSON.
func (f storeFolder) ids(line, want string) {
	f.Helper()
	var runs []schemas.Run
	f.check(json.Unmarshal([]byte(f.expect(exitDone, line)), &runs))
	var ids []string
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	if got := strings.Join(ids, " "); got != want || runs == nil {
		f.Errorf("kindred %s: got runs %q, want %q", line, got, want)
	}
}

// fourNights are a published run, a rejected one, a partial one and a failed one.
func fourNights() []*schemas.Record {
	good := schemastest.Record("n1-aaa", "follows", "2020-01-01")
	good.Run.Published = true
	good.Result.Warnings = []string{"<b> & é"}
	rejected := schemastest.Record("n2-bbb", "follows", "2020-01-02")
	rejected.Run.Status, rejected.Run.Reason = schemas.Rejected, "edges fell by 40%"
	partial := schemastest.Record("n3-ccc", "likes", "2020-01-03")
	partial.Run.Selected = "snapshot"
	failed := schemastest.Record("n4-ddd", "follows", "2020-01-04")
	failed.Run.Status, failed.Run.Reason, failed.Result = schemas.Failed, "bad row\n\x1b[2J", nil
	return []*schemas.Record{good, rejected, partial, failed}
}

func TestStoreCommandsCreateNoStore(t *testing.T) {
	folder := newStoreFolder(t)
	folder.ids("runs --json", "")
	folder.expect(exitDone, "runs", "no run has been stored")
	for _, line := range []string{"show", "compare a b", "publish a", "prune", "prune --dry-run"} {
		folder.expect(exitFailed, line, "r.db: no run has been stored")
	}
	if files, _ := os.ReadDir(folder.path); len(files) != 1 {
		t.Errorf("the folder holds %v, want only the config", files)
	}
	folder.expect(exitDone, "migrate", "Created", "r.db")
	folder.expect(exitDone, "migrate", "is already at schema version")
	folder.expect(exitDone, "runs", "No such runs")
}

func TestRunsCommand(t *testing.T) {
	folder := newStoreFolder(t, fourNights()...)
	folder.expect(exitDone, "runs",
		`n4-ddd follows 2020-01-04 failed 2020-01-04 12:00:00 2s "bad row\n\x1b[2J" n3-ccc likes`, "--select snapshot",
		"rejected 2020-01-02 12:00:00 2s edges fell by 40%", "n1-aaa follows 2020-01-01 complete, published")
	folder.ids("runs --json --graph follows --limit 2", "n4-ddd n2-bbb")
	folder.expect(exitUsage, "runs --limit -1")
	folder.expect(exitUsage, "runs --set results.too=x", "results.to")
}

func TestShowCommand(t *testing.T) {
	records := fourNights()
	folder := newStoreFolder(t, records...)
	var printed bytes.Buffer
	folder.check(printJSON(&printed, records[0].Result))
	if got := folder.expect(exitDone, "show aaa --json"); got != printed.String() {
		t.Errorf("show --json printed\n%s\nbut the run printed\n%s", got, &printed)
	}
	folder.expect(exitDone, "show", "Run n3-ccc of graph likes", "Status complete Started", "Steps read 1.500s")
	folder.expect(exitDone, "show n2", "Status rejected (edges fell by 40%)", "Check Outcome Detail")
	folder.expect(exitDone, "show latest", "Run n4-ddd", "Status failed")
	folder.expect(exitFailed, "show latest --json", "n4-ddd has no results")
	folder.expect(exitDone, "show ccc --print-config", "--as-of 2020-01-03 --select snapshot edges: from: ${SOCIAL_DB}")
	folder.expect(exitFailed, "show n", "matches 4 runs")
	folder.expect(exitUsage, "show --json --print-config")
}

func TestPublishCommand(t *testing.T) {
	folder := newStoreFolder(t, fourNights()...)
	folder.expect(exitFailed, "publish bbb", "edges fell by 40%", "add --accept")
	folder.expect(exitFailed, "publish ccc --accept", "--select snapshot")
	folder.expect(exitFailed, "publish ddd --accept", "its status is failed")
	folder.expect(exitUsage, "publish ", "is empty")
	folder.expect(exitDone, "publish aaa", "already published")
	folder.expect(exitDone, "publish bbb --accept", "Published run n2-bbb (as of 2020-01-02)", "accepted despite", "replaces run n1-aaa")
	folder.expect(exitDone, "publish aaa --json", `{"run":{"run_id":"n1-aaa"`, `"previous":{"run_id":"n2-bbb"`, `"accepted":false`)
}

func TestPruneCommand(t *testing.T) {
	folder := newStoreFolder(t, fourNights()...)
	folder.expect(exitDone, "prune", "Removed 0 runs.")
	folder.ids("prune --dry-run --json --older-than 1d", "n4-ddd n3-ccc n2-bbb")
	folder.ids("prune --dry-run --json --older-than 9999d", "")
	folder.ids("prune --dry-run --json --keep 0 --graph likes", "n3-ccc")
	folder.expect(exitDone, "prune --keep 1", "Removed 1 run.", "n2-bbb")
	folder.ids("runs --json", "n4-ddd n3-ccc n1-aaa")
	folder.expect(exitUsage, "prune --older-than 90", "such as 30m")
	folder.expect(exitUsage, "prune --keep -1")
}

func TestAConfigsGraphSparesTheOthers(t *testing.T) {
	folder := newStoreFolder(t, fourNights()...)
	folder.expect(exitDone, "show --set graph=follows", "Run n2-bbb")
	folder.expect(exitFailed, "publish latest --set graph=likes", "run n3-ccc cannot")
	folder.expect(exitFailed, "show --set graph=trial", `no run of graph "trial" with results`)
	folder.expect(exitUsage, "prune --keep 0 --set graph=${UNSET_GRAPH}", "UNSET_GRAPH")
	folder.ids("prune --keep 0 --json --set graph=likes", "n3-ccc")
}

func TestCompareCommand(t *testing.T) {
	run := func(id string, edges int64, theta, multiplier float64, groups ...kpa.GroupTotals) *schemas.Record {
		record := schemastest.Record(id, "follows", "2020-01-01")
		record.Result = &schemas.Result{
			Input: schemas.Input{Rows: edges, Edges: edges}, Groups: groups,
			Snapshot: &kpa.Snapshot{Theta: kpa.Estimate{Value: &theta}},
			Tuning:   &schemas.Tuning{Tuning: kpa.Tuning{Pairs: []kpa.TuningPair{{SourceGroup: "a", TargetGroup: "b", Multiplier: multiplier}, {SourceGroup: "other", TargetGroup: "other", Multiplier: 1}}}},
			Links:    &links.Model{Terms: []links.Term{{Name: "mutuals", Weight: theta}}},
		}
		record.Result.Tuning.RecentTheta = new(theta / 2)
		record.Result.Tuning.Groups = []schemas.LabelGroup{{Label: "IS", Group: "other", OwnMultiplier: new(2 * multiplier)}}
		return record
	}
	before := run("old", 1000, 0.5, 2, kpa.GroupTotals{Name: "a", Degree: 1500}, kpa.GroupTotals{Name: "b", Degree: 500})
	after := run("new", 2500, 0.25, 3, kpa.GroupTotals{Name: "a", Degree: 3500}, kpa.GroupTotals{Name: "c", Degree: 1500})
	after.Result.Input.Dropped.SelfLoop = 7
	after.Run.Settings = []schemas.Setting{{Key: "edges.directed", Value: "true", Defining: true}, {Key: "window.last", Value: "9d", Defining: true}}
	folder := newStoreFolder(t, before, after, fourNights()[3])

	folder.expect(exitDone, "compare old new",
		"edges.directed false true true timeout 1h - false window.last - 9d true",
		"rows 1,000 2,500 +1,500 edges 1,000 2,500 +1,500 dropped self_loop 0 7 +7 Estimate",
		"snapshot theta 0.5000 0.2500 -0.2500 recent theta 0.2500 0.1250 -0.1250 Group",
		"degree share, c - 0.3000 - degree share, b 0.2500 - - degree share, a 0.7500 0.7000 -0.0500",
		"own multiplier, IS 4.0000 6.0000 +2.0000 multiplier, a to b 2.0000 3.0000 +1.0000 link weight, mutuals 0.5000 0.2500 -0.2500")
	folder.expect(exitDone, "compare old new --json", `"estimates":[{"figure":"snapshot theta","before":0.5,"after":0.25,"change":-0.25},`)
	folder.expect(exitDone, "compare old old", "The settings are the same. No figure moved.")
	folder.expect(exitDone, "compare new ddd", "window.last 9d -", "a run has no results")
	folder.expect(exitUsage, "compare old")
}
