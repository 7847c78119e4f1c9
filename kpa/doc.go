// Package kpa measures homophily and preferential attachment in a labelled
// graph, and simulates graphs that have both. It does no I/O.
//
// Reduce a [Graph] to a [Summary] with [Summarize]; every estimator is a pure
// function of the Summary. Start with [FitSnapshot], [NewHistory], [FitEndings]
// and [FitAttachment]; [KPA] and [Tree] grow graphs whose truth is known.
//
// The model is from Tian, Zhang and Jiang, "A new preferential model with
// homophily for recommender systems". The attachment function is from Gao, van
// der Vaart, Castro and van der Hofstad, "Consistent Estimation in General
// Sublinear Preferential Attachment Trees".
package kpa
