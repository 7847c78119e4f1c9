// Package links says why links form. It does no I/O.
//
// Put a graph's [Rows] in a [History], and ask it for either of two fits:
//
//   - [History.FitModel] treats each new link as its source's choice among the
//     nodes, and weighs popularity, shared labels, mutual neighbours, reciprocity,
//     recency and age against each other (Overgoor, Benson and Ugander, "Choosing
//     to Grow a Graph"). It also tests how well that ranks later links.
//   - [History.FitFitness] tells rich-get-richer apart from the nodes' own appeal.
//
// No result depends on the order of tied rows, on the number of cores or, given
// [Rows.Keys], on how the nodes are numbered.
package links
