package jobs

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/connectors/store"
	"github.com/kindred/kindred/schemas"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// nightlyJob publishes a small graph into a fresh working folder.
func nightlyJob(t *testing.T, sets ...string) *Job {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("edges.csv", []byte("src,dst,ts\n1,2,2026-01-01\n3,4,2026-01-01\n1,3,2026-01-02\n"), 0o600))
	must(t, os.WriteFile("nodes.csv", []byte("id,group\n1,A\n2,A\n3,B\n4,B\n"), 0o600))
	t.Setenv("KINDRED_EDGES_FROM", "edges.csv")
	sets = append([]string{"nodes.from=nodes.csv", "metrics=kindred.prom"}, sets...)
	job, err := New(Options{Settings: config.Options{Sets: sets}, AsOf: "2026-01-02", Publish: true})
	must(t, err)
	return job
}

func ignore(schemas.Set) {}

func openStore(t *testing.T) *store.Store {
	results, err := store.Open(t.Context(), config.Results{To: "kindred.db"}, store.Amend)
	must(t, err)
	t.Cleanup(func() { must(t, results.Close()) })
	return results
}

func wantMetric(t *testing.T, line string) {
	t.Helper()
	text, err := os.ReadFile("kindred.prom")
	must(t, err)
	if !strings.Contains(string(text), line+"\n") {
		t.Errorf("want %s among\n%s", line, text)
	}
}

func TestAnEmptyWindowCannotBeAccepted(t *testing.T) {
	must(t, nightlyJob(t, "graph=g", "window.from=2026-01-02T12:00:00Z").Run(t.Context(), ignore))
	if _, err := openStore(t).Publish(t.Context(), "latest", true); err == nil || !strings.Contains(err.Error(), "no edges to score") {
		t.Errorf("a run without tuning pairs was not refused as such: %v", err)
	}
}

func TestAStoredFailureNamesNoNode(t *testing.T) {
	job := nightlyJob(t, "graph=g", "edges.from=edges.parquet")
	must(t, parquet.WriteFile("edges.parquet", []struct{ Src, Dst float32 }{{1, 1 << 25}}))
	const id = "3.3554432e+07"
	if err := job.Run(t.Context(), ignore); err == nil || !strings.Contains(err.Error(), id) {
		t.Fatalf("got %v, want an error with the id", err)
	}
	_, record, err := openStore(t).LoadSet(t.Context(), "latest")
	must(t, err)
	if reason := record.Run.Reason; strings.Contains(reason, id) || !strings.Contains(reason, "edges.parquet") || !strings.Contains(reason, "too large") {
		t.Errorf("the stored reason is %q, want the place and the cause without the id", reason)
	}
}

func TestAGraphNameInAnotherEncoding(t *testing.T) {
	t.Setenv("KINDRED_GRAPH", "caf\xe9")
	must(t, nightlyJob(t).Run(t.Context(), ignore))
	wantMetric(t, "kindred_last_run_success{graph=\"caf\uFFFD\"} 1")
}

func TestTheMetricsAgreeWithTheOutcome(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if nightlyJob(t, "graph=g").Run(stopped, ignore) == nil {
		t.Error("a stopped job succeeded")
	}
	wantMetric(t, `kindred_last_run_status{graph="g",status="interrupted"} 1`)

	must(t, nightlyJob(t, "graph=g").Run(t.Context(), ignore))
	wantMetric(t, `kindred_last_run_status{graph="g",status="complete"} 1`)
}

func TestPreviewFindsThatMetricsCannotBeWritten(t *testing.T) {
	_, err := nightlyJob(t, "graph=g").Preview(t.Context())
	must(t, err)
	_, err = nightlyJob(t, "graph=g", "metrics=absent/kindred.prom").Preview(t.Context())
	if err == nil || !strings.Contains(err.Error(), "absent/kindred.prom") {
		t.Errorf("got %v, want an error that names the file", err)
	}
}
