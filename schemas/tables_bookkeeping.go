package schemas

import "time"

// BookkeepingTables are those that the store fills by itself. Each refers to a run.
var BookkeepingTables = []Table{
	newTable[publishedRow](Table{
		Name: "published", Since: 1, Key: "graph",
		Doc: "The run that the current_ views show for each graph.",
	}, nil),
	newTable[publicationRow](Table{
		Name: "publications", Since: 1, Key: "graph, publication",
		Doc: "Every switch of the published run.",
	}, nil),
	newTable[documentRow](Table{
		Name: "documents", Since: 1, Key: "run_id",
		Doc: "Each run as Kindred reads it back. Internal.",
	}, nil),
	newTable[leaseRow](Table{
		Name: "leases", Since: 1, Key: "run_id",
		Doc: "Signs of life from unfinished runs. Internal.",
	}, nil),
}

type publishedRow struct {
	Graph       string    `column:"graph" doc:"The name of the graph."`
	AsOf        *date     `column:"as_of" doc:"The last day whose edges count."`
	RunID       string    `column:"run_id" doc:"The published run."`
	PublishedAt time.Time `column:"published_at" doc:"When it was published."`
}

type publicationRow struct {
	Graph       string    `column:"graph" doc:"The name of the graph."`
	Number      int64     `column:"publication" doc:"Counts the publications of the graph, from 1."`
	AsOf        *date     `column:"as_of" doc:"The last day whose edges count."`
	RunID       string    `column:"run_id" doc:"The run that was published."`
	PublishedAt time.Time `column:"published_at" doc:"When it was published."`
	Accepted    bool      `column:"accepted" doc:"Whether --accept overruled a rejection."`
}

type documentRow struct {
	RunID   string `column:"run_id" doc:"The id of the run."`
	Run     string `column:"run" doc:"The record of the run, as JSON."`
	Result  []byte `column:"result" doc:"What the run found, as JSON compressed with zstd; NULL if it found nothing."`
	Outline []byte `column:"outline" doc:"The same without its long lists, for the data checks of later runs."`
	Format  int64  `column:"format" since:"3" doc:"The version of the JSON; NULL for the first."`
}

type leaseRow struct {
	RunID     string    `column:"run_id" doc:"The id of the run."`
	Holder    string    `column:"holder" doc:"A token of the process that renews the lease."`
	Host      string    `column:"host" doc:"The machine that it runs on."`
	PID       int64     `column:"pid" doc:"Its process id there."`
	RenewedAt time.Time `column:"renewed_at" doc:"When it last gave a sign of life."`
}
