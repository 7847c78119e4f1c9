package checks

import (
	"strings"
	"testing"

	"github.com/kindred/kindred/schemas"
)

func TestAStoredPasswordIsNotRepeated(t *testing.T) {
	run := func(query string) schemas.Record {
		return schemas.Record{Result: &schemas.Result{}, Run: schemas.Run{Settings: []schemas.Setting{{Key: "edges.query", Value: query, Defining: true}}}}
	}
	published, next := run("select * from dblink('postgres://db/social?pass%77ord=hunter22', 'table follows')"), run("table follows")
	got := sameSettings(Candidate{Record: &next}, &published)
	if got.Outcome != schemas.CheckFailed || !strings.Contains(got.Detail, "postgres://db/social") || strings.Contains(got.Detail, "hunter22") {
		t.Errorf("got %s: %s", got.Outcome, got.Detail)
	}
}
