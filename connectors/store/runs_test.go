package store

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/kpa"
	"github.com/kindred/kindred/schemas"
	"github.com/kindred/kindred/schemas/schemastest"
)

func testJudge(t *testing.T, results config.Results) {
	s := mustOpen(t, results, Write)
	first := save(t, s, night("a", 1), func(_, published *schemas.Record) bool { return published == nil })
	second := night("b", 2)
	save(t, s, second, func(_, published *schemas.Record) bool {
		longLists := cmpopts.IgnoreTypes([]kpa.MixingCell{}, []kpa.Span{}, &kpa.ForecastBasis{}, []kpa.DegreeCount{}, []kpa.GroupCheck{},
			[]kpa.GroupAttachment{}, []kpa.TuningPair{}, []schemas.LabelGroup{})
		if diff := cmp.Diff(first, published, longLists); diff != "" {
			t.Error(diff)
		}
		if diff := cmp.Diff(night("a", 1).Result, first.Result); diff != "" {
			t.Errorf("storing changed the result:\n%s", diff)
		}
		second.Run.Status, second.Run.Reason = schemas.Rejected, "too few edges"
		second.Result.Warnings = []string{"added by the judge"}
		return true // Even so, a rejected run is not published.
	})
	edgeless := night("c", 3)
	edgeless.Result.Input.ScoredEdges = 0
	save(t, s, edgeless, always)

	wantStates(t, s, "c rejected, b rejected, a complete*")
	if !first.Run.Published || second.Run.Published || edgeless.Run.Published {
		t.Error("Finish set Published on the wrong runs")
	}
	newConsumer(t, results).want(`select reason, message from runs join warnings using (run_id) where run_id = 'b'`, "too few edges added by the judge")

	first.Run.Status, first.Result = schemas.Failed, nil
	wantError(t, s.Finish(t.Context(), schemas.Set{first}, nil), "already stored as complete")
}

func testFailedRun(t *testing.T, results config.Results) {
	s := mustOpen(t, results, Write)
	record := &schemas.Record{Run: schemas.Run{ID: "a", Graph: "g", Status: schemas.Failed, Reason: "bad row \x00\xff", StartedAt: time.Now()}}
	must(t, s.Finish(t.Context(), schemas.Set{record}, nil))
	_, loaded, err := s.LoadSet(t.Context(), "latest")
	must(t, err)
	if loaded.Result != nil || loaded.Run.Reason != "bad row \uFFFD\uFFFD" || loaded.Run.AsOf != nil || loaded.Run.FinishedAt == nil {
		t.Errorf("got %+v", loaded)
	}
	newConsumer(t, results).want(`select count(result) from documents`, "0")
	_, _, err = s.LoadSet(t.Context(), "")
	wantError(t, err, "no run with results")
}

func testReferences(t *testing.T, results config.Results) {
	s := mustOpen(t, results, Write)
	save(t, s, schemastest.Record("0101-abc", "likes", "2027-01-01"), nil)
	save(t, s, night("0102-abd", 2), nil)
	save(t, s, night("0102-abd-2", 3), nil)
	must(t, s.Begin(t.Context(), &night("0104-fff", 4).Run))
	resolves := func(ref, want string) {
		if _, record, err := s.LoadSet(t.Context(), ref); err != nil || record.Run.ID != want {
			t.Errorf("Load(%q) = %v, %v; want %s", ref, record, err, want)
		}
	}
	for ref, want := range map[string]string{"": "0102-abd-2", "latest": "0104-fff", "0101": "0101-abc", "bc": "0101-abc", "0102-abd": "0102-abd"} {
		resolves(ref, want)
	}
	for ref, want := range map[string]string{"0102": "matches 2 runs", "%": "no run matches", "1-a": "no run matches"} {
		_, _, err := s.LoadSet(t.Context(), ref)
		wantError(t, err, want)
	}
	s.Focus("likes")
	resolves("latest", "0101-abc")
	resolves("fff", "0104-fff")
}

func testPublish(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	if when, err := s.LastPublished(t.Context()); err != nil || len(when) > 0 {
		t.Errorf("before any publication, LastPublished = %v, %v", when, err)
	}
	first, rerun, rejected, partial, undated := night("a", 1), night("b", 1), night("c", 2), night("d", 3), night("f", 5)
	rerun.Result.Snapshot.Theta.Value = new(0.125)
	rejected.Run.Status, rejected.Run.Reason, rejected.Result.Historical = schemas.Rejected, "a purge", nil
	partial.Run.Selected = "tuning"
	undated.Run.AsOf = nil
	for _, record := range []*schemas.Record{first, rerun, rejected, undated} {
		save(t, s, record, always)
	}
	save(t, s, partial, nil)
	must(t, s.Begin(t.Context(), &night("e", 4).Run))

	for ref, want := range map[string]string{"c": "add --accept", "d": "--select tuning", "e": "its status is running"} {
		_, err := s.Publish(t.Context(), ref, ref != "c")
		wantError(t, err, want)
	}
	start := time.Now().Truncate(time.Millisecond)
	for _, step := range []struct{ ref, previous string }{{"c", "f"}, {"a", "c"}, {"a", "a"}} {
		change, err := s.Publish(t.Context(), step.ref, true)
		if err != nil || change.Previous.ID != step.previous || !change.Run.Published || change.Accepted != (step.ref == "c") {
			t.Errorf("publishing %s: %+v, %v", step.ref, change, err)
		}
	}
	wantStates(t, s, "f complete, e running, d complete, c complete, b complete, a complete*")
	wantViewsToShow(t, reader, first)
	reader.want(`select publication, run_id from publications order by 1`, "1 a, 2 b, 3 f, 4 c, 5 a")
	reader.want(`select run_id, reason from publications join runs using (run_id) where accepted`, "c accepted despite: a purge")
	if when, err := s.LastPublished(t.Context()); err != nil || when["follows"].Before(start) || when["follows"].After(time.Now()) {
		t.Errorf("LastPublished = %v, %v; want about %v", when, err, start)
	}

	nights, err := s.Nights(t.Context(), "follows")
	must(t, err)
	if diff := cmp.Diff([]Night{
		{"2027-01-01", "a", first.Result.Snapshot.Theta, first.Result.Historical.Theta, first.Result.Tuning.Theta},
		{"2027-01-02", "c", rejected.Result.Snapshot.Theta, kpa.Estimate{Status: kpa.Undefined}, rejected.Result.Tuning.Theta},
	}, nights); diff != "" {
		t.Error(diff)
	}
}

func testPrune(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	aged := func(id, graph string, days int) *schemas.Record {
		record := schemastest.Record(id, graph, "2027-01-01")
		record.Run.StartedAt = time.Now().AddDate(0, 0, -days)
		return record
	}
	must(t, s.Begin(t.Context(), &aged("slow", "follows", 60).Run))
	save(t, s, aged("old", "follows", 50), always)
	save(t, s, aged("live", "follows", 40), always)
	save(t, s, aged("liked", "likes", 30), nil)
	save(t, s, aged("recent", "follows", 20), nil)
	save(t, s, aged("new", "follows", 1), nil)
	for keep, want := range map[Retention]string{
		{}:                                "new complete, recent complete, liked complete, old complete",
		{Graph: "likes"}:                  "liked complete",
		{Newest: 1}:                       "recent complete, old complete",
		{Age: 25 * config.Day}:            "liked complete, old complete",
		{Newest: 1, Age: 25 * config.Day}: "old complete",
	} {
		if runs, err := s.Expired(t.Context(), keep); err != nil || describe(runs) != want {
			t.Errorf("Expired(%+v) = %q, %v; want %q", keep, describe(runs), err, want)
		}
	}
	_, err := s.Prune(t.Context(), Retention{})
	must(t, err)
	wantStates(t, s, "live complete*, slow running")
	for _, table := range schemas.ResultTables {
		reader.want("select distinct run_id from "+table.Name, "live")
	}
	if !config.IsPostgres(results.To) {
		reader.want("select count(*) from packed_tuning_pairs", "2") // Its two pairs are in two blocks.
	}
}
