# What the intervals of docs/methods.md share, by the slowest and plainest route: errors are numerical
# derivatives, unseen subjects are added as rows, and limits are found by search.
#
# Rows have the truth y, the score s, the weight w and the subject id. A figure is a list of its `value`,
# its `limits` by alpha, its subjects' `errors`, its `range`, and `unseen`: its value with more rows.

rows_of <- function(data, score, design = "plain") data.frame(
  y = data$truth, s = data[[score]],
  w = if (design %in% c("weighted", "both")) data$weight else 1,
  id = if (design %in% c("clustered", "both")) data$patient else seq_len(nrow(data)))

clustered <- function(d) anyDuplicated(d$id) > 0
plain <- function(d) !clustered(d) && all(d$w == d$w[1])
by_subject <- function(x, d) c(tapply(x, d$id, sum))
shares <- function(d, among = TRUE) d$w * among / sum(d$w * among)
mean_of <- function(x, d, among = TRUE) sum(shares(d, among) * x)
kish <- function(w) sum(w)^2 / sum(w^2)
subjects <- function(d, among = TRUE) length(unique(d$id[among]))
df_of <- function(d, among = TRUE) if (clustered(d)) kish(by_subject(d$w * among, d)) - 1 else Inf
classes <- function(d) list(d$y == 1, d$y == 0)
class_df <- function(d) min(sapply(classes(d), df_of, d = d))
critical <- function(alpha, df = Inf) qt(alpha / 2, df, lower.tail = FALSE)
solve_for <- function(f, from, to) uniroot(f, c(from, to), tol = 1e-13)$root
outer_limits <- function(...) range(c(...))
logit_limits <- function(value, se, t) plogis(qlogis(value) + c(-t, t) * se / (value * (1 - value)))

# The slope of a figure in the logarithm of each row's weight.
influence <- function(f, d) sapply(seq_len(nrow(d)), function(row) {
  scaled <- function(by) { d$w[row] <- d$w[row] * by; f(d) }
  (scaled(1 + 1e-4) - scaled(1 - 1e-4)) / 2e-4
})

errors_of_mean <- function(x, d, among = TRUE) by_subject(shares(d, among) * (x - mean_of(x, d, among)), d)

# Bell and McCaffrey 2002.
sandwich_variance <- function(errors, d, among = TRUE) sum(errors^2 / (1 - by_subject(shares(d, among), d)))

effective_size <- function(x, d, among = TRUE) {
  among <- rep_len(among, nrow(d))
  if (plain(d)) return(sum(among))
  share <- shares(d, among)
  spread <- by_subject(share * (x - mean_of(x, d, among))^2, d)
  cautious <- min(kish(by_subject(share, d)), 1 / max(share))
  if (sum(spread) < 1e-20) return(cautious)
  size <- sum(spread) / sandwich_variance(errors_of_mean(x, d, among), d, among)
  if (!clustered(d)) size <- size * sum(among) / (sum(among) - 1)
  size <- min(size, kish(share))
  1 / (1 / size + max(1 / cautious - 1 / size, 0) / kish(spread)^2)
}

# The positive and the negative weight of each subject that is tried as the unseen one: one of either
# class that is as heavy as could be, and the heaviest that was seen.
heaviest <- function(d) {
  weights <- sapply(classes(d), function(class) by_subject(d$w * class, d))
  seen <- weights[which.max(rowSums(weights)), ]
  most <- sapply(1:2, function(class) {
    own <- weights[weights[, class] > 0, class]
    rows <- max(by_subject(classes(d)[[class]], d))
    far <- min(mean(own) + 8 * sqrt(mean((own - mean(own))^2)), 5 * mean(own))
    raised <- max(own) + (rows > 2) * max(far - max(own), 0) * min(40 / length(own), 1)^2
    max(raised, min(rows * max(d$w), sum(seen)))
  })
  list(c(most[1], 0), c(0, most[2]), seen)
}

with_rows <- function(f, d) function(weights, right) {
  added <- data.frame(y = 1:0, s = if (right) c(Inf, -Inf) else c(-Inf, Inf), w = weights, id = 0)
  f(rbind(d, added[weights > 0, ]))
}

figure_of <- function(f, d, limits, range = 0:1, errors = by_subject(influence(f, d), d), smooth = FALSE) {
  list(value = f(d), limits = limits, errors = errors, range = range, unseen = with_rows(f, d), smooth = smooth)
}

guarded <- function(figure, d) {
  reached <- sapply(heaviest(d), function(weights) sapply(c(TRUE, FALSE), figure$unseen, weights = 3.2 * weights))
  limit <- function(side, alpha) {
    e <- side * figure$errors
    J <- max(side * (reached - figure$value)) / 3.2
    if (J < 1e-12) return(figure$value)
    x <- pmin(e^2 / J^2, 1)
    a <- if (figure$smooth) 0.35 + 0.45 / (1 + (sum(x * (1 - x)) / 0.1)^2) else 0.8
    variance <- sum(e^2) + a * J^2
    skew <- (2 * sum(e^3) + 2 * a * J^3) / variance^1.5
    # Wilson and Hilferty 1931.
    quantile <- 2 / skew * ((1 + skew * critical(alpha) / 6 - skew^2 / 36)^3 - 1)
    min(max(figure$value + side * (a * J + sqrt(variance) * quantile), figure$range[1]), figure$range[2])
  }
  modifyList(figure, list(limits = function(alpha) outer_limits(figure$limits(alpha), limit(-1, alpha), limit(1, alpha))))
}

guarded_unless_plain <- function(figure, d) if (plain(d)) figure else guarded(figure, d)

guarded_difference <- function(first, second, limits, d, errors = first$errors - second$errors) guarded(list(
  value = first$value - second$value, limits = limits, errors = errors, smooth = first$smooth,
  range = first$range - rev(second$range),
  unseen = function(weights, right) first$unseen(weights, right) - second$unseen(weights, !right)), d)

mapped <- function(figure, f) list(value = f(figure$value), limits = function(alpha) sort(f(figure$limits(alpha))))

correlation <- function(a, b) sum(a * b) / sqrt(sum(a^2) * sum(b^2))

# Zou and Donner 2008.
mover <- function(first, second, r = 0) list(value = first$value - second$value, limits = function(alpha) {
  a <- abs(first$limits(alpha) - first$value)
  b <- rev(abs(second$limits(alpha) - second$value))
  first$value - second$value + c(-1, 1) * sqrt(a^2 + b^2 - 2 * r * a * b)
})

# The alpha at which an interval reaches 0.
p_value <- function(figure) {
  nearer <- function(z) figure$limits(2 * pnorm(-z))[1 + (figure$value < 0)] * sign(figure$value)
  if (nearer(1e-3) < 0) 1 else 2 * pnorm(-uniroot(nearer, c(1e-3, 3), extendInt = "downX", tol = 1e-11)$root)
}

tested <- function(figure, ...) at_95(figure, p = p_value(figure), ...)

# Wilson's limits are the roots of a quadratic.
wilson <- function(p, n, t) sort(Re(polyroot(c(p^2, -2 * p - t^2 / n, 1 + t^2 / n))))

proportion_limits <- function(hits, d, among = TRUE, method = "wilson") {
  p <- mean_of(hits, d, among)
  size <- effective_size(hits, d, among)
  function(alpha) {
    t <- critical(alpha, df_of(d, among))
    # Korn and Graubard 1998.
    n <- size * (critical(alpha) / t)^2
    tails <- c(alpha / 2, 1 - alpha / 2)
    switch(method, wilson = wilson(p, size, t),
           jeffreys = qbeta(tails, n * p + 0.5, n * (1 - p) + 0.5),
           clopper_pearson = qbeta(tails, n * p + 0:1, n * (1 - p) + 1:0))
  }
}

# The likeliest distribution on the values and one bound that has a lower mean, by its Lagrange multiplier.
likeliest <- function(x, share, bound, mean) {
  masses <- function(multiplier) share / (1 + multiplier * (x - mean))
  balance <- function(multiplier) sum(masses(multiplier) * (x - mean))
  most <- (1 - 1e-12) / (mean - bound)
  p <- masses(if (balance(most) >= 0) most else solve_for(balance, 0, most))
  list(x = c(x, bound), p = c(p, 1 - sum(p)))
}

# That distribution at the lower limit of the score test.
at_score_limit <- function(x, share, bound, n, t) {
  x <- x[share > 0]; share <- share[share > 0]; seen <- sum(share * x)
  excess <- function(mean) with(likeliest(x, share, bound, mean), seen - mean - t * sqrt(sum(p * (x - mean)^2) / n))
  likeliest(x, share, bound, solve_for(excess, bound + 1e-7 * (seen - bound), seen - 1e-7 * (seen - bound)))
}

score_limits <- function(x, d, bounds, among = TRUE) {
  n <- effective_size(x, d, among)
  lower <- function(x, bound, t) with(at_score_limit(x, shares(d, among), bound, n, t), sum(p * x))
  function(alpha) { t <- critical(alpha, df_of(d, among)); c(lower(x, bounds[1], t), -lower(-x, -bounds[2], t)) }
}
