package cluster_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/connectors/spark/sparktest"
	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/jobs"
	"github.com/kindred/kindred/jobs/reduce/cluster"
	"github.com/kindred/kindred/schemas"
)

// site is a graph in files, and a store for its runs.
type site struct{ edges, nodes, results string }

func newSite(t *testing.T) site {
	folder := t.TempDir()
	return site{
		edges:   writeText(t, filepath.Join(folder, "edges.csv"), messageLines(randomEdges(7, 10_000, 240), plainID)...),
		nodes:   writeText(t, filepath.Join(folder, "nodes.csv"), memberLines(2000, plainID)...),
		results: filepath.Join(folder, "results.db"),
	}
}

func (s site) options(engine string) config.Options {
	return options(engine, s.edges, s.nodes, append(featureSettings, "groupings=[{name: country, min_nodes: 150}]",
		"graph=test", "results.to="+s.results, "history.resolution=1h", "history.period=day", "checks.max_unlabelled=0.5")...)
}

// publish runs the whole job, and returns its results as --json has them.
func (s site) publish(ctx context.Context, engine string) (results []map[string]any, err error) {
	job, err := jobs.New(jobs.Options{Settings: s.options(engine), AsOf: "2025-10-23", Publish: true})
	if err != nil {
		return nil, err
	}
	var found []*schemas.Result
	err = job.Run(ctx, func(set schemas.Set) {
		for _, record := range set {
			found = append(found, record.Result)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, result := range found {
		result.RunID, result.Checks, result.Input.Sources = "", nil, nil
	}
	if whole := found[0]; engine == config.LocalEngine {
		// Spark leaves out the steps that need the graph itself, and says so.
		whole.Links, whole.Attachment.Fitness = nil, nil
		whole.Warnings = append(whole.Warnings, "the step fitness was skipped: it needs the local engine", "the step links was skipped: it needs the local engine")
	}
	text, err := json.Marshal(found)
	return results, errors.Join(err, json.Unmarshal(text, &results))
}

// publishAnd calls meddle while a job is running on cached edges.
func (s site) publishAnd(ctx context.Context, t *testing.T, spark *sparktest.Cluster, meddle func()) (result []map[string]any, err error) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		result, err = s.publish(ctx, spark.URL)
	}()
	spark.Await(t, "a job on the labelled edges", func() bool {
		select {
		case <-ended:
			t.Fatalf("the run ended too soon: %v", err)
		default:
		}
		var cached []struct{ Name string }
		spark.Report(t, "storage/rdd", &cached)
		return len(cached) == 1 && strings.Contains(cached[0].Name, "events") && spark.Count(t, "jobs?status=running") > 0
	})
	meddle()
	<-ended
	return result, err
}

func awaitIdle(t *testing.T, spark *sparktest.Cluster) {
	spark.Await(t, "an idle cluster with nothing cached", func() bool {
		return spark.Count(t, "jobs?status=running")+spark.Count(t, "storage/rdd") == 0
	})
}

func TestCancellingLeavesTheClusterClean(t *testing.T) {
	spark := sparktest.Shared(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := newSite(t).publishAnd(ctx, t, spark, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	awaitIdle(t, spark)
}

func TestRunsDoNotShareTheirCache(t *testing.T) {
	url, path := sparktest.Shared(t).URL, filepath.Join(t.TempDir(), "edges.csv")
	for rows := range int64(2) {
		writeText(t, path, "src,dst"+strings.Repeat("\na,b", int(rows+1)))
		// The first engine stays open, like a run that was killed.
		got, err := onSpark(t, newPlan(t, options(url, path, "", "edges.directed=true")))
		if err != nil || got[0].Input.Edges != rows+1 {
			t.Fatalf("with %d rows, got %+v and %v", rows+1, got, err)
		}
	}
}

func TestARunThatEndsLeavesAnothersCache(t *testing.T) {
	url, path := sparktest.Shared(t).URL, writeText(t, filepath.Join(t.TempDir(), "edges.csv"), "src,dst", "a,b")
	var engines [2]*cluster.Engine
	for i := range engines {
		engines[i] = cluster.New(newPlan(t, options(url, path, "", "edges.directed=true")))
		if err := engines[i].Read(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	// Without its cache, the second run would have to read the file again.
	if err := errors.Join(engines[0].Close(), os.Remove(path)); err != nil {
		t.Fatal(err)
	}
	got, err := engines[1].Reduce(t.Context(), 0, 0)
	if err = errors.Join(err, engines[1].Close()); err != nil || got.Input.Edges != 1 {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestDescribedSQLRuns(t *testing.T) {
	url := sparktest.Shared(t).URL
	engine := cluster.New(newPlan(t, newSite(t).options(url)))
	description, err := engine.Describe(t.Context())
	if err = errors.Join(err, engine.Close()); err != nil {
		t.Fatal(err)
	}
	if !description.HasTimes || len(description.Sources) != 2 || description.Sources[1].Columns[1].Column != "is_bot" {
		t.Errorf("got %+v", description.Sources)
	}
	session, err := spark.Connect(url)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close() //nolint:errcheck // The test is over.
	for _, sql := range append(description.SQL, "CLEAR CACHE") {
		if err := session.Run(t.Context(), sql, nil); err != nil {
			t.Fatalf("%s\n%v", sql, err)
		}
	}
}

func TestEstimatesAgreeThoughAWorkerIsKilled(t *testing.T) {
	spark := sparktest.Shared(t)
	want, err := newSite(t).publish(t.Context(), config.LocalEngine)
	if err != nil {
		t.Fatal(err)
	}
	got, err := newSite(t).publishAnd(t.Context(), t, spark, spark.KillWorker)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []string{"snapshot", "historical", "change_point", "attachment", "tuning", "endings", "slices", "contrasts", "exposure"} {
		if got[0][step] == nil && got[1][step] == nil {
			t.Errorf("there is no %s", step)
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 1e-9)); diff != "" {
		t.Errorf("-local +Spark:\n%.4000s", diff)
	}
	awaitIdle(t, spark)
}

func TestKilledServerPublishesNothing(t *testing.T) {
	spark, site := sparktest.Shared(t), newSite(t)
	result, err := site.publishAnd(t.Context(), t, spark, spark.KillServer)
	requireError(t, err, "the Spark Connect server at 127.0.0.1", "has stopped")
	results, err := store.Open(t.Context(), config.Results{To: site.results}, store.Write)
	if err != nil {
		t.Fatal(err)
	}
	defer results.Close() //nolint:errcheck // It was only read.
	if published, err := results.LastPublished(t.Context()); result != nil || err != nil || len(published) > 0 {
		t.Errorf("got the result %v, published at %v, and %v", result, published, err)
	}
}
