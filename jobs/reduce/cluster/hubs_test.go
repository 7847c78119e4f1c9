package cluster_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/kindred/kindred/connectors/spark/sparktest"
	"github.com/kindred/kindred/jobs/reduce/cluster"
)

// stage is an entry of Spark's monitoring API, which lists the newest first.
type stage struct {
	StageID, AttemptID int
	ShuffleReadRecords int
}

type task struct {
	TaskMetrics struct{ ShuffleReadMetrics struct{ RecordsRead int } }
}

func TestNoTaskTakesAHubsRows(t *testing.T) {
	spark, folder := sparktest.Shared(t), t.TempDir()
	// Spark's thresholds, scaled down to the graph.
	cluster.Tune(t, "autoBroadcastJoinThreshold=-1", "files.maxPartitionBytes=128k", "shuffle.partitions=12", "adaptive.skewJoin.skewedPartitionFactor=2",
		"adaptive.skewJoin.skewedPartitionThresholdInBytes=64k", "adaptive.advisoryPartitionSizeInBytes=64k", "adaptive.coalescePartitions.enabled=false")
	// Node 0 is the source of half of the edges, and node 1 the target of the rest.
	const count, nodes = 60_000, 20_000
	edges := writeText(t, filepath.Join(folder, "edges.csv"), lines("src,dst,ts", make([]edge, count), func(i int, _ edge) string {
		if i%2 == 0 {
			return fmt.Sprintf("0,%d,%d", i*7919%nodes, i)
		}
		return fmt.Sprintf("%d,1,%d", i*7919%nodes, i)
	})...)
	var before, after []stage
	spark.Report(t, "stages", &before)
	requireParity(t, newPlan(t, options(spark.URL, edges, writeText(t, filepath.Join(folder, "nodes.csv"), nodeLines(nodes, plainID)...), "history.resolution=1000")))

	spark.Report(t, "stages?status=complete", &after)
	large := 0
	for _, s := range after {
		if len(before) > 0 && s.StageID <= before[0].StageID || s.ShuffleReadRecords < count/2 {
			continue
		}
		large++
		var tasks []task
		spark.Report(t, fmt.Sprintf("stages/%d/%d/taskList?length=1000", s.StageID, s.AttemptID), &tasks)
		for _, one := range tasks {
			if read := one.TaskMetrics.ShuffleReadMetrics.RecordsRead; read >= count/2 {
				t.Errorf("a task of stage %d read %d of its %d rows", s.StageID, read, s.ShuffleReadRecords)
			}
		}
	}
	if large < 2 {
		t.Errorf("only %d stages shuffled the edges, so the joins were not tried", large)
	}
}
