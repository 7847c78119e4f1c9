# Prints the reference values of clogit_test.go, with the features built straight from their definitions.
library(survival)
rows <- subset(read.csv("rows.csv"), src != dst)
nodes <- read.csv("nodes.csv")
for (directed in c(TRUE, FALSE)) {
  pair <- with(rows, if (directed) paste(src, dst) else paste(pmin(src, dst), pmax(src, dst)))
  first <- rows[!duplicated(pair), ]
  choices <- first[first$time >= first$time[nrow(first) %/% 2 + 1], ]
  if (!directed) choices <- rbind(choices, with(choices, data.frame(src = dst, dst = src, time = time)))
  table <- do.call(rbind, lapply(seq_len(nrow(choices)), function(i) {
    u <- choices$src[i]
    past <- rows[rows$time < choices$time[i], ]
    followers <- function(v) unique(past$src[past$dst == v])
    followed <- function(v) unique(past$dst[past$src == v])
    neighbours <- function(v) union(followers(v), followed(v))
    times <- function(v) past$time[past$src == v | past$dst == v]
    same <- function(labels, v) as.numeric(labels[u + 1] != 0 && labels[u + 1] == labels[v + 1])
    candidates <- setdiff(union(past$src, past$dst), c(u, if (directed) followed(u) else neighbours(u)))
    if (!choices$dst[i] %in% candidates) return(NULL)
    data.frame(choice = i, chosen = candidates == choices$dst[i], t(sapply(candidates, function(v) c(
      popularity = log(if (directed) length(followers(v)) + 1 else length(neighbours(v))),
      mutuals = log1p(length(intersect(neighbours(u), neighbours(v)))),
      recency = log1p(sum(past$time > max(times(v)))),
      age = log1p(sum(past$time > min(times(v)))),
      reciprocal = v %in% followers(u),
      same_a = same(nodes$a, v), same_b = same(nodes$b, v)))))
  }))
  terms <- c("popularity", "mutuals", "recency", "age", if (directed) "reciprocal", "same_a", "same_b")
  fit <- clogit(reformulate(c(terms, "strata(choice)"), "chosen"), table)
  cat("directed", directed, "choices", sum(table$chosen), "\n", sprintf("%.7f,", coef(fit)), "\n")
}
