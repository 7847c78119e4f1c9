package jobs_test

import (
	"strings"
	"testing"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs"
)

// New only reads the settings, so no cluster is needed.
func TestSparkRefusesTheStepsThatNeedTheGraph(t *testing.T) {
	for _, step := range []string{"links", "fitness"} {
		_, err := jobs.New(jobs.Options{Select: []string{step}, Settings: config.Options{Sets: []string{"engine=sc://spark.invalid", "edges.from=/edges.csv"}}})
		if want := "the step " + step + " needs the local engine"; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
