// Package jobs runs Kindred's job.
//
// [New] settles the dates and the settings before any work. Each date gets a set
// of runs: one, or with groupings one on the whole graph and one for each of them.
// The set is recorded as running, and the sources are read, once for all dates.
// Each run in turn has them reduced to a Summary and fits its estimates from that,
// side by side where they are independent. One transaction checks the results
// against the published runs, stores them and, if asked, publishes them. A set that
// fails or is stopped is recorded as such, and publishes nothing.
package jobs
