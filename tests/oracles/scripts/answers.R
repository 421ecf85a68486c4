# Reads the data, and writes answers, one to a line, in the form that tests/support/oracles.py reads.
answers <- c()

read_data <- function(name) read.csv(sprintf("../data/%s.csv", name))

# `...` are the fields that pick the record; NA stands for null.
answer_in <- function(list, study, source, expected, ..., tolerance = 1e-8) {
  line <- list(study = study, list = list, where = list(...), expected = expected, tolerance = tolerance, source = source)
  answers <<- c(answers, jsonlite::toJSON(line, auto_unbox = TRUE, digits = I(12), na = "null"))
}

answer <- function(study, metric, method, source, expected, ..., classifier = "new") {
  answer_in("estimates", study, source, expected, metric = metric, method = method, classifier = classifier, ...)
}

write_answers <- function(name) writeLines(answers, sprintf("../answers/%s.jsonl", name))

tool <- function(package, call) sprintf("%s %s: %s", package, packageVersion(package), call)
paper <- function(name) sprintf("%s, written out in R", name)
MANUAL <- "The manual, written out in R"

# boot's limits for each figure that `statistic` gives. `add` takes a figure's place, a method and the answer.
# From evalcore's 20,000 replicates a limit has a standard error of about se/40, and the tolerance is four of those.
bootstrap_answers <- function(data, statistic, add) {
  set.seed(1)
  draws <- boot::boot(data, function(data, rows) statistic(data[rows, ]), R = 50000)
  for (index in seq_along(draws$t0)) {
    influence <- boot::empinf(draws, index = index, type = "jack")
    ends <- boot::boot.ci(draws, type = c("bca", "perc"), index = index, L = influence); se <- sd(draws$t[, index])
    for (method in c("bca", "percentile")) add(index, method, tool("boot", "boot.ci"),
      interval(draws$t0[index], ends[[substr(method, 1, 7)]][4:5], se = se), tolerance = se / 10)
  }
}

interval <- function(estimate, limits, ...) list(estimate = estimate[[1]], lower = limits[[1]], upper = limits[[2]], ...)
at_95 <- function(figure, ...) interval(figure$value, figure$limits(0.05), ...)
