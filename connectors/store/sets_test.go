package store

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/schemas"
	"github.com/kindred/kindred/schemas/schemastest"
)

// nightSet has the run id0 on the graph "follows", and id1, id2... for the groupings.
func nightSet(id string, day int, groupings ...string) schemas.Set {
	set := schemas.Set{night(id+"0", day)}
	for i, grouping := range groupings {
		record := schemastest.Record(fmt.Sprint(id, i+1), "follows_"+grouping, *set[0].Run.AsOf)
		record.Run.Grouping, record.Run.SetID, set[0].Run.SetID = grouping, id+"0", id+"0"
		set = append(set, record)
	}
	return set
}

func saveSet(t *testing.T, s *Store, set schemas.Set, judge Judge) {
	t.Helper()
	must(t, s.Begin(t.Context(), set.Runs()...))
	for _, run := range set.Runs() {
		run.Status = schemas.Complete
	}
	must(t, s.Finish(t.Context(), set, judge))
}

func (c consumer) wantPublished(want string) {
	c.Helper()
	c.want(`select distinct graph, run_id from current_tuning_pairs order by run_id`, want)
}

func mustPublish(t *testing.T, s *Store, ref string, accept bool) Switch {
	t.Helper()
	change, err := s.Publish(t.Context(), ref, accept)
	must(t, err)
	return change
}

func testRejectedSet(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	saveSet(t, s, nightSet("a", 1, "plan", "age"), always)
	saveSet(t, s, nightSet("b", 2, "plan", "age"), func(record, published *schemas.Record) bool {
		if published.Run.Graph != record.Run.Graph {
			t.Errorf("%s is judged against %s", record.Run.Graph, published.Run.Graph)
		}
		if record.Run.Grouping == "age" {
			record.Run.Status, record.Run.Reason = schemas.Rejected, "relabelled"
		}
		return true
	})
	wantStates(t, s, "b0 rejected, b1 rejected, b2 rejected, a0 complete*, a1 complete*, a2 complete*")
	reader.wantPublished("follows a0, follows_plan a1, follows_age a2")

	_, err := s.Publish(t.Context(), "b1", false)
	wantError(t, err, "held back with follows_age: relabelled")
	if change := mustPublish(t, s, "b1", true); change.Run.ID != "b1" || change.Previous.ID != "a1" || describe(change.Others) != "b0 complete*, b2 complete*" {
		t.Errorf("got %+v", change)
	}
	reader.wantPublished("follows b0, follows_plan b1, follows_age b2")
	mustPublish(t, s, "a2", false)
	reader.wantPublished("follows a0, follows_plan a1, follows_age a2")

	set, named, err := s.LoadSet(t.Context(), "latest")
	if err != nil || len(set) != 3 || named != set[0] || set[2].Result.Graph != "follows_age" {
		t.Errorf("LoadSet = %v, %v, %v", set, named, err)
	}
}

func testChangingGroupings(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	saveSet(t, s, nightSet("a", 1), always)
	saveSet(t, s, nightSet("b", 2, "plan"), always)
	saveSet(t, s, nightSet("c", 3, "plan", "age"), always)
	reader.wantPublished("follows c0, follows_plan c1, follows_age c2")

	saveSet(t, s, nightSet("d", 4, "age"), always)
	reader.wantPublished("follows c0, follows_plan c1, follows_age c2")
	_, err := s.Publish(t.Context(), "d0", false)
	wantError(t, err, "the graph follows_plan would lose its tables")
	if change := mustPublish(t, s, "d0", true); len(change.Withdrawn) != 1 || change.Withdrawn[0].ID != "c1" {
		t.Errorf("withdrew %v", change.Withdrawn)
	}
	reader.wantPublished("follows d0, follows_age d1")
	mustPublish(t, s, "b0", false)
	reader.wantPublished("follows b0, follows_plan b1")
	mustPublish(t, s, "a0", false)
	reader.wantPublished("follows a0")
}

func testNameClash(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	save(t, s, schemastest.Record("own", "follows_plan", "2027-01-01"), always)
	save(t, s, schemastest.Record("other", "follows_age", "2027-01-01"), always)
	saveSet(t, s, nightSet("a", 2, "plan"), always)
	save(t, s, schemastest.Record("late", "follows_plan", "2027-01-03"), always)
	reader.wantPublished("follows a0, follows_plan a1, follows_age other")
	for _, ref := range []string{"late", "own"} {
		_, err := s.Publish(t.Context(), ref, false)
		wantError(t, err, "published by another config")
	}
	mustPublish(t, s, "own", true)
	saveSet(t, s, nightSet("b", 4), always)
	reader.wantPublished("follows b0, follows_age other, follows_plan own")
}

func testPruningSets(t *testing.T, results config.Results) {
	s := mustOpen(t, results, Write)
	saveSet(t, s, nightSet("a", 1, "plan", "age"), always)
	saveSet(t, s, nightSet("b", 2, "plan", "age"), nil)
	saveSet(t, s, nightSet("c", 3, "plan"), nil)
	for keep, want := range map[Retention]string{
		{Graph: "follows", Newest: 1}: "b0 complete, b1 complete, b2 complete",
		{Graph: "follows", Newest: 2}: "",
		{Graph: "follows_plan"}:       "",
		{}:                            "c0 complete, c1 complete, b0 complete, b1 complete, b2 complete",
	} {
		if runs, err := s.Expired(t.Context(), keep); err != nil || describe(runs) != want {
			t.Errorf("Expired(%+v) = %q, %v; want %q", keep, describe(runs), err, want)
		}
	}
}

func TestChildDiesAtTheLastRunOfASet(t *testing.T) {
	results, isChild := childStore()
	if !isChild {
		return
	}
	s, written := mustOpen(t, results, Write), 0
	s.dialect = interrupter{s.dialect, func(*transaction) {
		if written++; written == 3 {
			must(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
		}
	}}
	saveSet(t, s, nightSet("b", 2, "plan", "age"), always)
}

func testKilledSet(t *testing.T, results config.Results) {
	s, reader := mustOpen(t, results, Write), newConsumer(t, results)
	saveSet(t, s, nightSet("a", 1, "plan", "age"), always)
	wantError(t, child(t, "TestChildDiesAtTheLastRunOfASet", results).Run(), "killed")
	reader.wantPublished("follows a0, follows_plan a1, follows_age a2")

	// The switch of the last graph fails, after those of the others.
	reader.do(`create unique index one_publication on publications (graph) where graph = 'follows_age'`)
	set := nightSet("c", 3, "plan", "age")
	wantError(t, s.Finish(t.Context(), set, always), "publication")
	reader.wantPublished("follows a0, follows_plan a1, follows_age a2")

	saveSet(t, s, set, nil)
	reader.want(`select run_id from runs where status = 'interrupted' order by 1`, "b0, b1, b2")
}
