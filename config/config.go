// Package config loads and validates Kindred's settings.
package config

// Config is a validated set of settings, with variables expanded and paths
// made absolute.
type Config struct {
	Graph     string     `key:"graph" doc:"The name in the results; one for each way of grouping a graph."`
	Edges     Edges      `key:"edges"`
	Nodes     Nodes      `key:"nodes"`
	Groups    Groups     `key:"groups" defining:"true"`
	Groupings []Grouping `key:"groupings" defining:"true" doc:"Several ways to group the nodes, in place of nodes.group and groups."`
	Slices    []Slice    `key:"slices" doc:"Columns that split the edges, for a θ of each part."`
	Window    Window     `key:"window" defining:"true"`
	Timezone  Zone       `key:"timezone" default:"UTC" defining:"true" doc:"For times without a zone, for periods and for the end of the --as-of day."`
	History   History    `key:"history"`
	Tuning    Tuning     `key:"tuning" defining:"true"`
	Checks    Checks     `key:"checks"`
	Results   Results    `key:"results"`

	Engine      string   `key:"engine" default:"local" doc:"local, or sc://host:15002 for Spark Connect."`
	Timeout     Duration `key:"timeout" doc:"Stop a run that takes longer than this."`
	MemoryLimit Bytes    `key:"memory_limit" doc:"Stop a run that needs more memory than this. The default is the container's or the machine's."`
	Metrics     string   `key:"metrics" path:"true" doc:"A .prom file that --publish runs write Prometheus metrics to."`
}

// Window limits the history to [From, To), or to its Last stretch.
type Window struct {
	Last Stretch `key:"last" doc:"Scores only this much of the history's end, such as 90d."`
	From Point   `key:"from" doc:"The first time that is scored."`
	To   Point   `key:"to" doc:"The first time that is left out."`
}

// History tunes the estimates that use times.
type History struct {
	Resolution Stretch `key:"resolution" defining:"true" doc:"Rounds times down to this, such as 1h. The default is exact."`
	Period     Period  `key:"period" doc:"For θ over time: day, week, month or a number of edges."`
	MinEdges   int64   `key:"min_edges" defining:"true" doc:"The fewest scored edges on each side of a change point."`
}

// Tuning shapes the tables for the recommender.
type Tuning struct {
	Bounds   []float64 `key:"bounds" default:"[0.01, 100]" doc:"The least and greatest multiplier or weight."`
	Strength float64   `key:"strength" default:"0.5" doc:"How much of rich-get-richer the weights take out, from 0 to 1."`
	Affinity float64   `key:"affinity" default:"0.5" doc:"How much of each group's pull the multipliers apply, from -1 to 1. With tuning.organic the default is 1."`
	HalfLife Stretch   `key:"half_life" doc:"The age at which a link counts half, such as 21d. The default is a quarter of the scored links."`
	Organic  Organic   `key:"organic"`
}

// Organic picks the links that the recommender did not cause. Slice is empty if it is not set.
type Organic struct {
	Slice  string   `key:"slice" doc:"The slice that tells which links the recommender did not cause."`
	Values []string `key:"values" doc:"That slice's values for such links."`
}

// Checks are the limits of the data checks.
type Checks struct {
	MaxUnlabelled float64  `key:"max_unlabelled" default:"0.25" doc:"The share of edges that may be dropped for want of a label."`
	MaxAge        Duration `key:"max_age" default:"2d" doc:"How long before the as-of cut the newest edge may be."`
	MaxEdgeChange float64  `key:"max_edge_change" default:"0.2" doc:"The relative change in edges, either way."`
	MaxGroupShift float64  `key:"max_group_shift" default:"0.05" doc:"The change in any group's degree share, or in the unlabelled share."`
	MaxThetaShift float64  `key:"max_theta_shift" default:"0.1" doc:"The change in θ since the last change point."`
}

// Results says where runs are stored.
type Results struct {
	To     string `key:"to" path:"true" default:"kindred.db" doc:"An SQLite file, or a postgres:// URL."`
	Schema string `key:"schema" default:"kindred" doc:"The Postgres schema."`
}
