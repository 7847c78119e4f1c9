package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/kindred/kindred/connectors/postgres/pgtest"
	"github.com/kindred/kindred/schemas"
)

// site is a social network in Postgres, with the example's nightly job on it.
type site struct {
	*testing.T
	url, config string
	db          *pgx.Conn
	// published lists the runs that the views may have shown, in order.
	published []string
}

const byCountry = "graph = 'follows_country'"

// night 0 follows 60 days of history.
func night(number int) string {
	return time.Date(2026, 3, 2+number, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

// newSite makes 1,000 follows a day, with θ falling from 0.5 to 0.33 on night 20. Only
// one in a hundred is organic, which spares each night most of the link model's work.
func newSite(t *testing.T) *site {
	s := &site{T: t, url: pgtest.Start(t).NewDatabase(t)}
	var err error
	s.config, err = filepath.Abs("../../examples/production/prod.yaml")
	must(t, err)
	t.Chdir(t.TempDir())
	t.Setenv("SOCIAL_DB", s.url)
	t.Setenv("RESULTS_DB", s.url)
	t.Setenv("KINDRED_METRICS", "kindred.prom")
	s.db = s.connect()
	mustRun(t, "simulate", "kpa", "--edges", "91000", "--q", "0.3", "--theta", "0.5", "--change", night(20)+"=0.33",
		"--start", night(-60), "--span", "91d", "--seed", "1", "--out", ".")
	s.exec(`CREATE TABLE future (follower_id bigint, followee_id bigint, created_at timestamptz);
		CREATE TABLE follows (LIKE future, deleted_at timestamptz, origin text
			GENERATED ALWAYS AS (coalesce((ARRAY['search', 'import'])[1 + abs(follower_id + followee_id) % 200], 'suggested')) STORED);
		CREATE TABLE users (id bigint PRIMARY KEY, country text)`)
	for _, load := range [][2]string{{"future", "edges.csv"}, {"users", "nodes.csv"}} {
		file, err := os.Open(load[1])
		must(t, err)
		_, err = s.db.PgConn().CopyFrom(t.Context(), file, "COPY "+load[0]+" FROM STDIN CSV HEADER")
		must(t, err)
		must(t, file.Close())
	}
	// Bots repeat about half of the first 50 days' follows.
	s.exec(`INSERT INTO users SELECT -id - 1, country FROM users;
		ALTER TABLE users ADD is_bot boolean DEFAULT false, ADD age integer GENERATED ALWAYS AS (20 + abs(id) * 7 % 20) STORED;
		INSERT INTO follows SELECT -follower_id - 1, followee_id, created_at FROM future WHERE created_at < '` + night(-10) + `' AND follower_id % 2 = 0`)
	return s
}

func (s *site) connect() *pgx.Conn {
	db, err := pgx.Connect(s.Context(), s.url)
	must(s.T, err)
	s.Cleanup(func() { _ = db.Close(context.Background()) })
	return db
}

func (s *site) exec(sql string) {
	s.Helper()
	_, err := s.db.Exec(s.Context(), sql)
	must(s.T, err)
}

func (s *site) text(query string) (value string) {
	s.Helper()
	must(s.T, s.db.QueryRow(s.Context(), query).Scan(&value))
	return value
}

func (s *site) grow(number int) {
	s.exec(`WITH due AS (DELETE FROM future WHERE created_at < '` + night(number+1) + ` 00:00Z' RETURNING *) INSERT INTO follows SELECT * FROM due`)
}

func (s *site) job(number int) []string {
	return []string{"run", "-c", s.config, "--as-of", night(number), "--publish", "--json"}
}

// run runs a night's job and checks its status, its message and the views.
func (s *site) run(number, status int, message string) (result schemas.Result) {
	s.Helper()
	got := runKindred(s.T, s.job(number)...)
	if got.status != status || !strings.Contains(got.stderr, message) {
		s.Fatalf("night %d: exit status %d, want %d with %q\n%s", number, got.status, status, message, got.stderr)
	}
	if status != exitFailed {
		// The run on the whole graph comes first, and then the one by country.
		must(s.T, json.Unmarshal([]byte(strings.Split(got.stdout, "\n")[1]), &result))
	}
	success := "0"
	if status == exitDone {
		s.published, success = append(s.published, result.RunID), "1"
	}
	if metrics := s.metrics(); !strings.Contains(metrics, `kindred_last_run_success{graph="follows_country"} `+success) {
		s.Fatalf("night %d: the metrics are\n%s", number, metrics)
	}
	s.checkCurrent()
	return result
}

func (s *site) metrics() string {
	metrics, err := os.ReadFile("kindred.prom")
	must(s.T, err)
	return string(metrics)
}

func (s *site) current() string {
	return s.text("SELECT min(run_id) FROM kindred.current_tuning_pairs WHERE " + byCountry)
}

func (s *site) checkCurrent() {
	s.Helper()
	if got, want := s.current(), s.published[len(s.published)-1]; got != want {
		s.Fatalf("the views show run %s, want %s", got, want)
	}
}

// poll reads the views as a ranker would until stop is called, which returns the runs seen.
func (s *site) poll() (stop func() []string) {
	db, done := s.connect(), make(chan struct{})
	var seen []string
	var polling sync.WaitGroup
	polling.Go(func() {
		for {
			var id, state string
			err := db.QueryRow(context.Background(), `
				WITH shown AS (
					SELECT run_id, 'pair' AS kind FROM kindred.current_tuning_pairs
					UNION ALL SELECT run_id, 'label' FROM kindred.current_tuning_groups
					UNION ALL SELECT run_id, 'open bin' FROM kindred.current_tuning_degrees WHERE degree_to IS NULL
					UNION ALL SELECT run_id, 'theta' FROM kindred.current_estimates WHERE parameter = 'theta' AND method = 'historical' AND group_name IS NULL)
				SELECT coalesce(min(run_id), ''), concat_ws(' ', count(DISTINCT run_id), count(*), max(status)) FROM shown JOIN kindred.runs USING (run_id) WHERE `+byCountry).Scan(&id, &state)
			if err != nil || state != "1 14 complete" {
				s.Errorf("a reader saw %q in run %s (%v); want one complete run of 14 rows", state, id, err)
				return
			}
			seen = slices.Compact(append(seen, id))
			select {
			case <-done:
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	})
	stop = sync.OnceValue(func() []string {
		close(done)
		polling.Wait()
		return seen
	})
	s.Cleanup(func() { stop() })
	return stop
}

// interfere holds a lock that the job will wait for, starts the job, and acts once it waits.
func (s *site) interfere(number int, lock string, act func(job *os.Process, blocker *pgx.Conn)) (status int) {
	blocker := s.connect()
	_, err := blocker.Exec(s.Context(), "BEGIN; LOCK "+lock)
	must(s.T, err)
	job := exec.CommandContext(s.Context(), "kindred", s.job(number)...)
	must(s.T, job.Start())
	s.waitFor("SELECT (count(*) > 0)::text " + waitingJobs)
	act(job.Process, blocker)
	_ = job.Wait()
	if status = job.ProcessState.ExitCode(); status >= 0 {
		// A job that could clean up has cancelled its query too.
		s.waitFor("SELECT (count(*) = 0)::text " + waitingJobs)
	}
	must(s.T, blocker.Close(s.Context()))
	if status == exitDone {
		s.published = append(s.published, s.text("SELECT run_id FROM kindred.runs WHERE "+byCountry+" ORDER BY started_at DESC LIMIT 1"))
	}
	s.checkCurrent()
	return status
}

const waitingJobs = "FROM pg_stat_activity WHERE application_name = 'kindred' AND wait_event_type = 'Lock'"

func (s *site) waitFor(condition string) {
	s.Helper()
	for deadline := time.Now().Add(2 * time.Minute); s.text(condition) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("never true: %s", condition)
		}
	}
}

// incidents plays what goes wrong on a night, before that night's good run.
func (s *site) incidents(number int) {
	const midWrite = "kindred.tuning_pairs IN SHARE MODE"
	switch number {
	case 3:
		s.exec("WITH half AS (DELETE FROM follows WHERE random() < 0.5 RETURNING *) INSERT INTO future SELECT follower_id, followee_id, created_at FROM half")
		s.run(number, exitRejected, "checks.max_edge_change")
		s.grow(number)
	case 9:
		s.exec("ALTER TABLE users RENAME country TO old_country")
		s.run(number, exitFailed, "country")
		s.exec("ALTER TABLE users ADD country text")
		s.run(number, exitRejected, "checks.max_unlabelled")
		s.exec("UPDATE users SET country = old_country")
	case 11:
		s.exec("UPDATE users SET is_bot = id < 0")
		s.accept(s.run(number, exitRejected, "--accept -c "+s.config).RunID)
	case 13:
		s.interfere(number, midWrite, func(job *os.Process, _ *pgx.Conn) { must(s.T, job.Kill()) })
	case 14:
		status := s.interfere(number, "follows", func(job *os.Process, _ *pgx.Conn) { must(s.T, job.Signal(syscall.SIGTERM)) })
		if last := s.text("SELECT status FROM kindred.runs ORDER BY started_at DESC LIMIT 1"); status != exitFailed || last != "interrupted" {
			s.Fatalf("after SIGTERM the exit status is %d and the run is %s", status, last)
		}
	case 15:
		if status := s.interfere(number, midWrite, func(_ *os.Process, blocker *pgx.Conn) {
			s.exec("SELECT pg_terminate_backend(pid) " + waitingJobs)
			must(s.T, blocker.Close(s.Context()))
		}); status != exitDone {
			s.Fatalf("after a lost connection the exit status is %d", status)
		}
	case 16:
		s.overlap(number)
	case 18:
		before := s.metrics()
		mustRun(s.T, "run", "-c", s.config, "--as-of", night(number), "--set", "groupings=[{name: country, keep: [A, B]}]")
		if s.checkCurrent(); s.metrics() != before {
			s.Fatal("an ad-hoc run changed the metrics")
		}
		s.run(number-5, exitRejected, "earlier than the published")
	case 19:
		s.exec("UPDATE follows SET deleted_at = created_at + interval '1 day' WHERE followee_id % 20 = 19")
	case 20:
		s.accept(s.run(number, exitRejected, "checks.max_theta_shift").RunID)
	}
}

func (s *site) accept(id string) {
	if got := runKindred(s.T, "publish", id, "-c", s.config); got.status == exitDone {
		s.Fatal("a rejected run was published without --accept")
	}
	mustRun(s.T, "publish", id, "--accept", "-c", s.config)
	s.published = append(s.published, id)
	s.checkCurrent()
}

// overlap runs a night's job beside a late one for the night before.
func (s *site) overlap(number int) {
	var jobs sync.WaitGroup
	for _, late := range []int{0, 1} {
		jobs.Go(func() {
			job := exec.CommandContext(s.Context(), "kindred", s.job(number-late)...)
			if output, err := job.CombinedOutput(); err != nil && (late == 0 || job.ProcessState.ExitCode() != exitRejected) {
				s.Errorf("an overlapping run: %v\n%s", err, output)
			}
		})
	}
	jobs.Wait()
	if asOf := s.text("SELECT min(as_of)::text FROM kindred.current_tuning_pairs"); asOf != night(number) {
		s.Fatalf("after overlapping runs the views show %s", asOf)
	}
	both := s.text(`SELECT string_agg(run_id, ' ' ORDER BY as_of) FROM (SELECT * FROM kindred.runs
		WHERE ` + byCountry + ` ORDER BY started_at DESC LIMIT 2) newest WHERE status = 'complete'`)
	s.published = append(s.published, strings.Fields(both)...)
}

func TestThirtyNights(t *testing.T) {
	s := newSite(t)
	s.grow(0)
	last := s.run(0, exitDone, "")
	stop := s.poll()
	for number := 1; number <= 30; number++ {
		// The source stalls for three nights, of which max_age allows the first.
		if number < 5 || number > 7 {
			s.grow(number)
		} else if number > 5 {
			s.run(number, exitRejected, "checks.max_age")
			continue
		}
		s.incidents(number)
		last = s.run(number, exitDone, "")
	}

	position := -1
	for _, id := range stop() {
		next := slices.Index(s.published, id)
		if next <= position {
			t.Errorf("a reader saw run %s, which was never published or had been replaced", id)
		}
		position = next
	}
	if orphans := s.text(`SELECT count(*)::text FROM kindred.estimates JOIN kindred.runs r USING (run_id) WHERE r.status NOT IN ('complete', 'rejected')`); orphans != "0" {
		t.Errorf("runs that did not finish left %s estimates", orphans)
	}
	changes := last.ChangePoint.Changes
	if len(changes) != 1 {
		t.Fatalf("found %d changes, want 1", len(changes))
	}
	when, _ := changes[0].Time.Time()
	truth, _ := time.Parse(time.DateOnly, night(20))
	if theta := *last.Tuning.RecentTheta; when.Sub(truth).Abs() > 48*time.Hour || math.Abs(theta-0.33) > 0.03 {
		t.Errorf("found θ = %.3f from %v, want 0.33 from %v", theta, when, truth)
	}
	listed := mustRun(t, "runs", "-c", s.config, "--limit", "200")
	for _, status := range []schemas.RunStatus{schemas.Rejected, schemas.Failed, schemas.Interrupted} {
		if !strings.Contains(listed, fmt.Sprint(status)) {
			t.Errorf("no run is listed as %s", status)
		}
	}
}

func TestABrokenSourcePublishesNothing(t *testing.T) {
	s := newSite(t)
	s.grow(0)
	s.run(0, exitDone, "")
	s.exec(`ALTER TABLE follows RENAME TO good;
		CREATE VIEW follows AS SELECT follower_id + 0 / (500 - row_number() OVER ()) AS follower_id, followee_id, created_at, deleted_at, origin FROM good`)
	s.run(1, exitFailed, "division by zero")
	s.exec("DROP VIEW follows; CREATE TABLE follows (LIKE good)")
	s.run(1, exitFailed, "no edges")
	s.exec("DROP TABLE follows; CREATE VIEW follows AS SELECT * FROM good WHERE pg_sleep(600) IS NOT NULL")
	t.Setenv("KINDRED_TIMEOUT", "2s")
	s.run(1, exitFailed, "timeout of 2s")
	s.waitFor("SELECT (count(*) = 0)::text FROM pg_stat_activity WHERE application_name = 'kindred'")
}

func TestAHalfReadPipeIsNotReadAgain(t *testing.T) {
	s := &site{T: t, url: pgtest.Start(t).NewDatabase(t)}
	s.db = s.connect()
	t.Chdir(t.TempDir())
	s.exec("CREATE VIEW users AS SELECT 1 AS id, 'A' AS label FROM pg_advisory_xact_lock_shared(1)")
	edges := strings.Repeat("1,1\n", 500_000)
	writeFile(t, "e.csv", edges)
	for _, test := range []struct {
		edges  string
		status int
		want   string
	}{{"-", exitFailed, "terminating connection"}, {"e.csv", exitDone, "Read 500,000 rows"}} {
		s.exec("SELECT pg_advisory_lock(1)")
		var output strings.Builder
		status := make(chan int, 1)
		go func() {
			status <- execute(t.Context(), []string{"run", "--edges", test.edges, "--nodes", s.url, "--set", "nodes.table=users"}, strings.NewReader(edges), &output, &output)
		}()
		s.waitFor("SELECT (count(*) > 0)::text " + waitingJobs)
		s.exec("SELECT pg_terminate_backend(pid, 60000) " + waitingJobs + "; SELECT pg_advisory_unlock(1)")
		if got := <-status; got != test.status || !strings.Contains(output.String(), test.want) {
			t.Errorf("from %s: exit status %d\n%s", test.edges, got, &output)
		}
	}
}
