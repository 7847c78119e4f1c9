package spark_test

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"

	"github.com/kindred/kindred/connectors/spark"
	"github.com/kindred/kindred/connectors/spark/sparktest"
)

func connect(t *testing.T, url string) spark.Session {
	t.Helper()
	session, err := spark.Connect(url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := session.Close(); err != nil {
			t.Error(err)
		}
	})
	return session
}

func texts(t *testing.T, session spark.Session, sql string) (found []string) {
	t.Helper()
	err := session.Run(t.Context(), sql, func(row spark.Row) error {
		found = append(found, row.Text(0))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

var awkward = []string{
	"", "it's", `a\`, `\'); DROP VIEW x; --`, `\u0041\n\%\_`, "${spark.master}", "${env:PATH}", "$${x}", "line\nbreak\ttab\x00",
	"`\"", "/* :name ? */", "Ærø 東京 🙂", "''",
}

func TestTextStaysText(t *testing.T) {
	session := connect(t, sparktest.Shared(t).URL)
	var literals []string
	for _, text := range awkward {
		literals = append(literals, spark.String(text))
	}
	// A view's text is parsed again at each use.
	texts(t, session, "CREATE TEMPORARY VIEW texts AS SELECT explode(array("+strings.Join(literals, ", ")+"))")
	if got := texts(t, session, "SELECT * FROM texts"); !slices.Equal(got, awkward) {
		t.Errorf("got %q, want %q", got, awkward)
	}
}

func TestSecretArrivesButIsNotRepeated(t *testing.T) {
	session, secret := connect(t, sparktest.Shared(t).URL), "hunter2 secret"+strings.Join(awkward, "")
	check := fmt.Sprintf("CACHE TABLE checked AS SELECT assert_true(md5(%s) = '%x')", spark.Secret, md5.Sum([]byte(secret)))
	if err := errors.Join(session.RunWithSecret(t.Context(), check, secret), session.Run(t.Context(), "DROP VIEW checked", nil)); err != nil {
		t.Error(err)
	}
	if got := texts(t, session, "SELECT "+spark.Secret); got[0] != "" {
		t.Errorf("afterwards the session has %q", got[0])
	}
	for _, sql := range []string{"CACHE TABLE failed AS SELECT raise_error(" + spark.Secret + ")", "SELEC " + spark.Secret} {
		if err := session.RunWithSecret(t.Context(), sql, secret); err == nil || !strings.Contains(err.Error(), "Spark: ") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", sql, err)
		}
	}
}

func TestLargeResultArrivesWhole(t *testing.T) {
	session := connect(t, sparktest.Shared(t).URL)
	const rows = 12
	var sum, bytes int64
	err := session.Run(t.Context(), "SELECT id, id / 2, repeat('x', 1000000), bigint(NULL) FROM range(0, 12, 1, 1)", func(row spark.Row) error {
		if row.Float(1) != float64(row.Int(0))/2 || !row.IsNull(3) {
			t.Errorf("row %d is wrong", row.Int(0))
		}
		sum, bytes = sum+row.Int(0), bytes+int64(len(row.Text(2)))
		return nil
	})
	if err != nil || sum != rows*(rows-1)/2 || bytes != rows*1_000_000 {
		t.Errorf("got a sum of %d, %d bytes and %v", sum, bytes, err)
	}
}

func TestFailureNamesItsCause(t *testing.T) {
	session := connect(t, sparktest.Shared(t).URL)
	err := session.Run(t.Context(), "SELECT if(id = 3, raise_error('row three'), id) FROM range(5)", nil)
	failure, ok := errors.AsType[*spark.Error](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	if message, _ := failure.Condition("USER_RAISED_EXCEPTION"); message != "row three" || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %q from %q", message, err)
	}
}

func TestCancellingInterruptsTheJob(t *testing.T) {
	cluster := sparktest.Shared(t)
	session := connect(t, cluster.URL)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() { ended <- session.Run(ctx, "SELECT max(xxhash64(id)) FROM range(1000000000000000)", nil) }()
	cluster.Await(t, "the job to start", func() bool { return cluster.Count(t, "jobs?status=running") > 0 })
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	cluster.Await(t, "the job to stop", func() bool { return cluster.Count(t, "jobs?status=running") == 0 })
	if got := texts(t, session, "SELECT string(count(*)) FROM range(7)"); got[0] != "7" {
		t.Errorf("afterwards, got %v", got)
	}
}

func TestServerThatHangsUp(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close() //nolint:errcheck // The test is over.
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	err = connect(t, "sc://"+listener.Addr().String()+"/;token=hunter2").Run(t.Context(), "SELECT 1", nil)
	if err == nil || !strings.Contains(err.Error(), listener.Addr().String()+" cannot be reached") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
