// Package postgres reads edges and nodes from Postgres tables, views and
// queries, and holds the connection settings that the results store shares.
//
// [Snapshots.Open] finds the relation and chooses its columns. Reading streams
// just those columns with binary COPY, in the order that the server finds them.
// A load that fails for a passing reason is started again by [Retry].
package postgres
