# The figures of a binary outcome with their default intervals, from docs/methods.md.
source("intervals.R")

# ---- At a threshold ----

called <- function(d, cut) d$s >= cut
PROPORTIONS <- list(
  sensitivity = function(y, call) list(hits = call, among = y),
  specificity = function(y, call) list(hits = !call, among = !y),
  ppv = function(y, call) list(hits = y, among = call),
  npv = function(y, call) list(hits = !y, among = !call),
  accuracy = function(y, call) list(hits = y == call, among = rep(TRUE, length(y))),
  jaccard = function(y, call) list(hits = y & call, among = y | call))
cells <- function(name, d, cut) PROPORTIONS[[name]](d$y == 1, called(d, cut))
rate_of <- function(name, cut) function(d) with(cells(name, d, cut), mean_of(hits, d, among))

proportion <- function(name, d, cut, method = "wilson") {
  limits <- with(cells(name, d, cut), proportion_limits(hits, d, among, method))
  guarded_unless_plain(figure_of(rate_of(name, cut), d, limits), d)
}

f1 <- function(d, cut) {
  from_jaccard <- function(j) 2 * j / (1 + j)
  figure_of(function(d) from_jaccard(rate_of("jaccard", cut)(d)), d, mapped(proportion("jaccard", d, cut), from_jaccard)$limits)
}

# Subjects with rows of both classes tie the rates of the two classes. That may only widen an interval.
tie <- function(hits, d) min(correlation(errors_of_mean(hits, d, d$y == 1), errors_of_mean(hits, d, d$y == 0)), 0)

weighed_rates <- function(d, cut, first, second, offset = 0) mover(
  mapped(proportion("sensitivity", d, cut), function(x) first * x + offset),
  mapped(proportion("specificity", d, cut), function(x) -second * x), tie(called(d, cut), d))

# Koopman 1984, with the likeliest rates found by search. The guard is set on ratio/(1 + ratio).
likelihood_ratio <- function(d, hits) {
  p <- sapply(classes(d), mean_of, x = hits, d = d)
  n <- sapply(classes(d), effective_size, x = hits, d = d)
  v <- (1 - p) / (n * p)
  widening <- 1 - 2 * tie(hits, d) * sqrt(prod(v)) / sum(v)
  pearson <- function(ratio) {
    slope <- function(q) sum(n * (p - c(ratio, 1) * q) / (1 - c(ratio, 1) * q))
    q <- c(ratio, 1) * solve_for(slope, 1e-9, min(1, 1 / ratio) - 1e-9)
    sum(n * (p - q)^2 / (q * (1 - q)))
  }
  limits <- function(alpha) sapply(c(0.01, 100), function(far) {
    ends <- sort(c(1, far) * p[1] / p[2])
    ratio <- solve_for(function(ratio) pearson(ratio) - widening * critical(alpha, class_df(d))^2, ends[1], ends[2])
    ratio / (1 + ratio)
  })
  share <- function(d) { p <- sapply(classes(d), mean_of, x = d$s > 0, d = d); p[1] / sum(p) }
  d$s <- hits - 0.5
  mapped(guarded_unless_plain(figure_of(share, d, limits), d), function(x) x / (1 - x))
}

# `worth` is that of tn, fp, fn and tp.
mean_worth <- function(d, cut, worth) {
  values <- function(d) worth[1 + 2 * d$y + called(d, cut)]
  guarded_unless_plain(figure_of(function(d) mean_of(values(d), d), d, score_limits(values(d), d, range(worth)), range(worth)), d)
}

mcc <- function(d, cut) {
  of_table <- function(p) cov.wt(cbind(c(0, 0, 1, 1), c(0, 1, 0, 1)), p / sum(p), cor = TRUE)$cor[1, 2]
  cell <- function(d) 1 + 2 * d$y + called(d, cut)
  table_of <- function(d) c(tapply(shares(d), cell(d), sum))
  tangent <- numDeriv::grad(of_table, table_of(d))
  limits <- function(alpha) sapply(c(1, -1), function(side) of_table(at_score_limit(
    side * tangent, table_of(d), min(side * tangent), effective_size(tangent[cell(d)], d), critical(alpha, class_df(d)))$p[1:4]))
  guarded_unless_plain(figure_of(function(d) of_table(table_of(d)), d, limits, c(-1, 1)), d)
}

# ---- Along the curve ----

roc_of <- function(d) {
  steps <- rowsum(cbind(d$w * (1 - d$y), d$w * d$y), -d$s)
  list(x = c(0, cumsum(steps[, 1])) / sum(steps[, 1]), y = c(0, cumsum(steps[, 2])) / sum(steps[, 2]))
}
swapped <- function(d) transform(d, y = 1 - y, s = -s)

# By straight lines; the top of a vertical stretch.
height <- function(curve, at) unname(sapply(at, function(x) {
  if (x < 0) return(0)
  if (x >= 1 - 1e-12) return(1)
  last <- max(which(curve$x <= x + 1e-12)) + 0:1
  curve$y[last[1]] + diff(curve$y[last]) * max(x - curve$x[last[1]], 0) / diff(curve$x[last])
}))

wins <- function(d) (sign(outer(d$s[d$y == 1], d$s[d$y == 0], "-")) + 1) / 2
auc_of <- function(d) with(roc_of(d), sum(diff(x) * (y[-1] + y[-length(y)]) / 2))

mean_height <- function(to) function(d) with(roc_of(d), {
  width <- pmax(pmin(x[-1], to) - x[-length(x)], 0)
  sum(width * (y[-length(y)] + diff(y) * width / pmax(diff(x), 1e-300) / 2)) / to
})

precision_along <- function(x, y, prevalence) sum(diff(y) * (prevalence * y / (prevalence * y + (1 - prevalence) * x))[-1])
average_precision_of <- function(prevalence = NULL) function(d) {
  with(roc_of(d), precision_along(x, y, if (is.null(prevalence)) mean_of(d$y, d) else prevalence))
}

# Obuchowski 1997, from the rows' influence on two figures.
obuchowski <- function(a, d, b = a) {
  term <- function(one, other, count) sum(by_subject(a * one, d) * by_subject(b * other, d)) * count / (count - 1)
  own <- sapply(classes(d), function(class) term(class, class, subjects(d, class)))
  c(own, term(d$y, 1 - d$y, subjects(d)) + term(1 - d$y, d$y, subjects(d)))
}

# The outer limits of the score interval, whose variance comes from a `model`, and the logit interval.
envelope <- function(f, d, model) {
  value <- f(d); pull <- influence(f, d)
  sizes <- sapply(classes(d), function(class) effective_size(pull / d$w, d, class))
  errors <- sapply(classes(d), function(class) by_subject(pull * class, d))
  counts <- sapply(classes(d), subjects, d = d)
  parts <- obuchowski(pull, d)
  own <- if (plain(d)) parts[1:2] else sapply(1:2, function(k) sandwich_variance(errors[, k], d, classes(d)[[k]]))
  welch <- sum(own)^2 / sum(own^2 / pmin(sapply(classes(d), df_of, d = d), counts - 1))
  limits <- function(alpha) {
    excess <- function(t) abs(value - t) - critical(alpha, df_of(d)) * sqrt(model(t, sizes[1], sizes[2]))
    outer_limits(solve_for(excess, 1e-9, value), solve_for(excess, value, 1 - 1e-9),
                 logit_limits(value, sqrt(sum(parts) * sum(own) / sum(parts[1:2])), critical(alpha, min(welch, df_of(d)))))
  }
  figure <- figure_of(f, d, limits, errors = drop(errors %*% sqrt(counts / (counts - 1))), smooth = TRUE)
  c(guarded(figure, d), list(se = sqrt(sum(parts)), pull = pull, sizes = sizes))
}

# Newcombe 2006.
area <- function(d) envelope(auc_of, d, function(t, m, n) {
  t * (1 - t) * (1 + ((m + n) / 2 - 1) * ((1 - t) / (2 - t) + t / (1 + t))) / (m * n)
})

# A figure's variance on binormal curves, each of which is a population of finely graded scores.
binormal_model <- function(f, prevalence = 0.5) {
  curves <- lapply(c(0.5, 1, 2), function(sd) sapply(seq(-0.5, 3.5, 0.25) * sqrt(1 + sd^2), function(shift) {
    z <- seq(-4.5, 4.5, length.out = 90)
    cuts <- c(-Inf, sort(unique(c(z, shift + sd * z))), Inf)
    mass <- c(diff(pnorm(cuts, shift, sd)), diff(pnorm(cuts)))
    d <- data.frame(y = rep(1:0, each = length(cuts) - 1), s = seq_along(cuts[-1]))
    d$w <- mass * ifelse(d$y, prevalence, 1 - prevalence)
    d <- d[mass > 1e-9, ]
    c(f(d), tapply(influence(f, d)^2 / mass[mass > 1e-9], -d$y, sum))
  }))
  function(t, m, n) t * (1 - t) * mean(sapply(curves, function(on) {
    approx(on[1, ], (on[2, ] / m + on[3, ] / n) / (on[1, ] * (1 - on[1, ])), t, rule = 2)$y
  }))
}

average_precision <- function(d, prevalence = NULL) {
  f <- average_precision_of(prevalence)
  share <- if (is.null(prevalence)) mean_of(d$y, d) else prevalence
  figure <- envelope(f, d, binormal_model(f, share))
  curve <- roc_of(d); n <- figure$sizes[2]
  with_rates <- function(x) precision_along(c(0, x), c(0, curve$y), share)
  outweighs <- (1 - share) / n / (share / figure$sizes[1])
  modifyList(figure, list(limits = function(alpha) {
    ends <- figure$limits(alpha)
    lower <- ends[1] * with_rates((curve$x * n + 0.5) / (n + 0.5)) / figure$value
    z <- 0.8 * (1 - 1 / outweighs) * critical(alpha, df_of(d))
    if (outweighs > 1 + 1e-9) lower <- min(lower, with_rates(sapply(curve$x, function(x) wilson(x, n, z)[2])))
    c(lower, ends[2])
  }))
}

# How much of each row is called positive where the curve reaches a false-positive rate.
passed <- function(d, rate) sapply(d$s, function(s) {
  above <- mean_of(d$s > s, d, d$y == 0); tied <- mean_of(d$s == s, d, d$y == 0)
  if (tied) min(max((rate - above) / tied, 0), 1) else as.numeric(above <= rate + 1e-12)
})

# The circle of the two score statistics is tried in 25 directions.
height_limits <- function(curve, at, sizes, z, directions = 25) sapply(1:2, function(end) {
  angles <- seq(0, pi / 2, length.out = directions)
  seen <- height(curve, at + c(-z, z)[end] * sin(angles) * sqrt(at * (1 - at) / sizes[2]))
  range(mapply(function(p, t) wilson(p, sizes[1], t)[end], seen, z * cos(angles)))[end]
})

# A slope is that of the chord over two standard errors on each side.
slope_at <- function(d, rate, se) { ends <- pmin(pmax(rate + c(-2, 2) * se, 0), 1); diff(height(roc_of(d), ends)) / diff(ends) }

sensitivity_at <- function(d, specificity) {
  rate <- 1 - specificity; hits <- passed(d, rate)
  sizes <- sapply(classes(d), effective_size, x = hits, d = d) / (1 - tie(hits, d))
  slope <- slope_at(d, rate, sqrt(rate * (1 - rate) / sizes[2]))
  errors <- errors_of_mean(hits, d, d$y == 1) - slope * errors_of_mean(hits, d, d$y == 0)
  limits <- function(alpha) height_limits(roc_of(d), rate, sizes, critical(alpha, class_df(d)))
  guarded_unless_plain(figure_of(function(d) height(roc_of(d), rate), d, limits, errors = errors), d)
}

# A score's sensitivity at the specificity of some calls, less the calls' own. It has no limits yet.
matched_gain <- function(d, calls) {
  gain <- function(d, calls) height(roc_of(d), 1 - rate_of("specificity", 0)(calls)) - rate_of("sensitivity", 0)(calls)
  rate <- 1 - rate_of("specificity", 0)(calls)
  gains <- passed(d, rate) - called(calls, 0)
  mismatch <- errors_of_mean(gains, d, d$y == 0)
  se <- max(sqrt(sum(mismatch^2)), 1 / kish(by_subject(d$w * (d$y == 0), d)))
  list(value = gain(d, calls), range = c(-1, 1), smooth = FALSE,
       errors = errors_of_mean(gains, d, d$y == 1) - slope_at(d, rate, se) * mismatch,
       unseen = function(weights, right) gain(with_rows(identity, d)(weights, right), with_rows(identity, calls)(weights, !right)))
}

# ---- Of probabilities ----

LOSSES <- list(brier = function(y, p) (y - p)^2, log_loss = function(y, p) -log(ifelse(y == 1, p, 1 - p)))

# Each row's loss, and that under the other outcome.
losses <- function(name, d) {
  seen <- LOSSES[[name]](d$y, d$s)
  cbind(seen, pmin(LOSSES[[name]](1 - d$y, d$s), max(seen, log(subjects(d) + 1))))
}

mean_loss <- function(name, d) {
  x <- losses(name, d)
  worst <- if (name == "brier") 1 else max(x[, 1], log(subjects(d) + 1), min(max(abs(qlogis(d$s))), 10))
  guarded_unless_plain(list(
    value = mean_of(x[, 1], d), limits = score_limits(x[, 1], d, range(x)), errors = errors_of_mean(x[, 1], d),
    range = c(0, if (name == "brier") 1 else Inf), smooth = TRUE,
    unseen = function(weights, right) weighted.mean(c(x[, 1], if (right) 0 else worst), c(d$w, sum(weights)))), d)
}

design_effect <- function(d) if (clustered(d)) kish(d$w) / effective_size(d$y - d$s, d) else 1
implied_variance <- function(effect, p, d) sum((shares(d) * effect)^2 * p * (1 - p)) * design_effect(d)
larger_variance <- function(effect, d) {
  max(implied_variance(effect, d$s, d), sandwich_variance(errors_of_mean(effect * (d$y - d$s), d), d))
}

# For a figure whose error is the mean of `effect` times the residual. Unseen rows are like the rows with the
# lowest and the highest probability.
of_residuals <- function(value, limits, effect, fitted, d, range = c(-Inf, Inf)) list(
  value = value, limits = limits, errors = errors_of_mean(effect * (d$y - fitted), d), range = range, smooth = TRUE,
  unseen = function(weights, right) {
    like <- c(which.min(d$s), which.max(d$s))[if (right) 2:1 else 1:2]
    value + sum(weights * rep_len(effect, nrow(d))[like] * (1:0 - fitted[like])) / sum(d$w, weights)
  })

observed_over_expected <- function(d) {
  ratio <- mean_of(d$y, d) / mean_of(d$s, d)
  variance <- max(sandwich_variance(errors_of_mean(d$y - ratio * d$s, d), d), implied_variance(1, pmin(ratio * d$s, 1), d))
  limits <- function(alpha) ratio * exp(c(-1, 1) * critical(alpha, df_of(d)) * sqrt(variance) / mean_of(d$y, d))
  guarded(of_residuals(ratio, limits, 1 / mean_of(d$s, d), ratio * d$s, d, c(0, Inf)), d)
}

recalibrated <- function(d, slope) suppressWarnings(glm(
  if (slope) y ~ qlogis(s) else y ~ offset(qlogis(s)), binomial, d, weights = w, control = glm.control(1e-15, 100)))

coefficient <- function(d, slope) {
  fit <- recalibrated(d, slope); value <- tail(coef(fit), 1)
  effect <- sum(d$w) * drop(model.matrix(fit) %*% vcov(fit)[, 1 + slope])
  squares <- (by_subject(shares(d) * effect * (d$y - fitted(fit)), d) / (1 - by_subject(hatvalues(fit), d)))^2
  se <- sqrt(max(sum(squares), implied_variance(effect, fitted(fit), d)))
  df <- min(df_of(d), if (slope) 2 * kish(squares))
  figure <- of_residuals(value, function(alpha) value + c(-se, se) * critical(alpha, df), effect, fitted(fit), d)
  c(if (slope) guarded_unless_plain(figure, d) else guarded(figure, d), se = se)
}

# A mean distance from points with an `observed` share, a `size` and a `mass`. `gaps` are by row.
distance_limits <- function(value, observed, size, mass, gaps, d) function(alpha) {
  z <- critical(alpha, df_of(d)); observed <- pmin(pmax(observed, 0), 1)
  noise <- sum(mass * mapply(function(p, n) max(abs(wilson(p, n, z) - p)), observed, size / design_effect(d)))
  unseen <- wilson(0, effective_size(d$y - d$s, d), z)[2]
  c(max(value - noise, 0), value + max(z * sqrt(larger_variance(sign(gaps), d)), unseen))
}

binned_error <- function(d, bin) {
  each <- function(f) sapply(split(d, bin, drop = TRUE), f)
  observed <- each(function(own) mean_of(own$y, own)); gap <- observed - each(function(own) mean_of(own$s, own))
  mass <- each(function(own) sum(own$w)) / sum(d$w); value <- sum(mass * abs(gap)); gaps <- gap[as.character(bin)]
  guarded_unless_plain(list(
    value = value, limits = distance_limits(value, observed, each(function(own) kish(own$w)), mass, gaps, d),
    errors = errors_of_mean(sign(gaps) * (d$y - d$s), d), range = 0:1, smooth = FALSE,
    unseen = function(weights, right) weighted.mean(c(value, 1), c(sum(d$w), sum(weights)))), d)
}
