# Simulates simulated.csv and writes pROC's and boot's answers for it to expected.json.
# Run in this folder: Rscript make_expected.R
suppressMessages({library(pROC); library(boot)})
set.seed(20270102)
truth <- rep(c(1, 0), c(45, 95))
shared <- rnorm(140)
d <- data.frame(
  id = sprintf("c%03d", 1:140), truth = truth,
  fine = round(1.4 * truth + 0.7 * shared + 0.7 * rnorm(140), 4),
  rating = findInterval(truth + 0.7 * shared + 0.7 * rnorm(140), c(-0.8, 0, 0.8, 1.6)) + 1,
  inverse = round(-0.6 * truth + 0.3 * shared + rnorm(140), 1))
write.csv(d, "simulated.csv", row.names = FALSE, quote = FALSE)

signs <- c(fine = 1, rating = 1, inverse = -1)
curves <- lapply(setNames(nm = names(signs)), function(name)
  roc(d$truth, signs[[name]] * d[[name]], levels = c(0, 1), direction = "<"))
area <- function(truth, score) (mean(rank(score)[truth == 1]) - (sum(truth) + 1) / 2) / sum(!truth)
numbers <- function(x) paste0("[", paste(format(x, digits = 15, trim = TRUE), collapse = ", "), "]")
entries <- c()
add <- function(key, x) entries <<- c(entries, sprintf(' "%s": %s', key, numbers(x)))

for (name in names(curves)) {
  add(paste("delong", name), c(ci.auc(curves[[name]])[c(2, 1, 3)], sqrt(var(curves[[name]]))))
}
for (pair in combn(names(curves), 2, simplify = FALSE)) {
  test <- roc.test(curves[[pair[1]]], curves[[pair[2]]], method = "delong")
  add(paste("paired", pair[1], pair[2]), c(-diff(test$estimate), test$conf.int, test$p.value))
}
covariance <- outer(1:3, 1:3, Vectorize(function(i, j)
  if (i == j) var(curves[[i]]) else cov(curves[[i]], curves[[j]])))
contrast <- rbind(c(1, -1, 0), c(0, 1, -1))
gap <- contrast %*% sapply(curves, auc)
chi2 <- drop(t(gap) %*% solve(contrast %*% covariance %*% t(contrast), gap))
add("all equal", c(chi2, pchisq(chi2, 2, lower.tail = FALSE)))

statistic <- function(d, rows) with(d[rows, ], area(truth, fine) - c(0, area(truth, rating)))
for (sampling in c("cohort", "enriched")) {
  strata <- if (sampling == "enriched") d$truth else rep(1, 140)
  draws <- boot(d, statistic, R = 100000, strata = strata)
  for (index in 1:2) {
    influence <- empinf(draws, index = index, type = "jack") / ave(strata, strata, FUN = length)
    limits <- boot.ci(draws, type = c("perc", "bca"), index = index, L = influence)
    key <- paste(sampling, c("fine", "fine rating")[index])
    add(paste("percentile", key), c(limits$percent[4:5], sd(draws$t[, index])))
    add(paste("bca", key), c(limits$bca[4:5], sd(draws$t[, index])))
  }
}
made <- sprintf(' "made with": "pROC %s, boot %s"', packageVersion("pROC"), packageVersion("boot"))
writeLines(c("{", paste(c(made, entries), collapse = ",\n"), "}"), "expected.json")
