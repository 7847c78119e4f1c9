# Prints the seconds that survival::clogit takes over the choices that Kindred fits, with all alternatives.
# Making the features is not timed. usage: Rscript clogit_peer.R EDGES NODES, as `kindred simulate links` writes them.
library(survival)
paths <- commandArgs(trailingOnly = TRUE)
edges <- read.csv(paths[1])
nodes <- read.csv(paths[2])
n <- nrow(nodes)
follows <- matrix(FALSE, n, n)
first <- latest <- rep(NA, n)
choices <- list()
for (row in seq_len(nrow(edges))) {
  u <- match(edges[row, 1], nodes$id)
  v <- match(edges[row, 2], nodes$id)
  open <- setdiff(which(!is.na(first) & !follows[u, ]), u)
  if (row > nrow(edges) / 2 && v %in% open) {
    circle <- follows[u, ] | follows[, u]
    mutuals <- colSums(follows[circle, open, drop = FALSE] | t(follows[open, circle, drop = FALSE]))
    choices[[length(choices) + 1]] <- cbind(
      choice = row, chosen = open == v, popularity = log1p(colSums(follows)[open]), mutuals = log1p(mutuals),
      recency = log(row - latest[open]), age = log(row - first[open]), reciprocal = follows[open, u],
      country = nodes$country[open] == nodes$country[u], language = nodes$language[open] == nodes$language[u])
  }
  follows[u, v] <- TRUE
  latest[c(u, v)] <- row
  first[c(u, v)] <- pmin(first[c(u, v)], row, na.rm = TRUE)
}
table <- as.data.frame(do.call(rbind, choices))
terms <- chosen ~ popularity + mutuals + recency + age + reciprocal + country + language + strata(choice)
cat(system.time(clogit(terms, table, method = "breslow"))[["elapsed"]])
