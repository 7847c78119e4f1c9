// Package text reads edges and nodes from delimited text: CSV and its
// relatives, and the edge lists of NetworkRepository, KONECT, SNAP and Matrix
// Market, plain or compressed.
//
// A file passes through these stages:
//
//   - a stream undoes compression and decodes the bytes;
//   - its head shows the delimiter, comments and header, which make a table;
//   - a chunker cuts the rest between records, one worker at a time;
//   - each worker's parser turns a chunk into batches whose cells point into
//     it: plain rows in one tight loop, and all others through a splitter;
//   - at the end, the number of rows settles a first line of counts, and a footer.
package text
