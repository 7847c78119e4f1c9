// Package postgres reads edges and nodes from Postgres tables, views and
// queries, and holds the connection settings that the results store shares.
package postgres
