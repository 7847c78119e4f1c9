package postgres_test

import (
	"testing"

	"github.com/kindred/kindred/connectors/postgres/pgtest"
	"github.com/kindred/kindred/schemas"
)

func TestWhatColumnsDeclare(t *testing.T) {
	url := pgtest.Start(t).NewDatabase(t)
	for weight, watched := range map[string]bool{"0.5::float8": true, "'{}'::jsonb": false} {
		request := edgeQuery(url, "select 1 as sender, 2 as recipient, now() as wann, "+weight+" as weight")
		request.WatchesWeights = true
		info := open(t, newSnapshots(t), request).Info()
		if !info.IsDirected() || info.UnusedTime() != "wann" || info.Layout.Has(schemas.UnusedWeight) != watched {
			t.Errorf("with the weight %s: got %+v", weight, info)
		}
	}
}
