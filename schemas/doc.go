// Package schemas holds Kindred's data contracts: the batches that sources
// yield, and the results that runs print and store.
package schemas
