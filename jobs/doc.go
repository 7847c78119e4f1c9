// Package jobs runs Kindred's job.
//
// [New] settles the dates and the settings before any work. For each date, a run
// is then recorded as running, and its steps run as a graph: read the sources
// (once for all dates), reduce them to a Summary, and fit the estimates from it,
// side by side where they are independent. One transaction checks the result
// against the published run, stores it and, if asked, publishes it. A run that
// fails or is stopped is recorded as such, and publishes nothing.
package jobs
