# One classifier on independent rows. Outside tools come first, and then what no tool gives.
source("answers.R"); source("figures.R")
suppressMessages(library(pROC))
data <- read_data("cases")
y <- data$truth; m <- sum(y); n <- sum(!y)
CUTS <- c(new = 0.35, old = 0.4, rating = 4)
ROC <- function(score) roc(y, data[[score]], levels = 0:1, direction = "<")

for (score in names(CUTS)) {
  add <- function(...) answer("plain", ..., classifier = score)
  curve <- ROC(score); A <- auc(curve)[1]; s <- data[[score]]
  se <- sqrt((A * (1 - A) + (m - 1) * (A / (2 - A) - A^2) + (n - 1) * (2 * A^2 / (1 + A) - A^2)) / (m * n))
  add("auc", "hanley_mcneil", paper("Hanley and McNeil 1982"), interval(A, qnorm(c(0.025, 0.975), A, se), se = se))
  for (rate in c("specificity", "sensitivity")) {
    for (ends in list(c(0.9, 1), c(0.6, 0.85))) for (scaled in c(FALSE, TRUE)) {
      value <- auc(curve, partial.auc = rev(ends), partial.auc.focus = rate, partial.auc.correct = scaled)
      add(if (scaled) "partial_auc_mcclish" else "partial_auc", "envelope", tool("pROC", "auc"),
          list(estimate = value[1]), at = setNames(list(ends), rate))
    }
    other <- setdiff(c("specificity", "sensitivity"), rate)
    for (target in c(0.8, 0.9)) add(paste0(other, "_at_", rate), "score", tool("pROC", "coords"),
      list(estimate = coords(curve, target, rate)[[other]]), at = setNames(list(target), rate))
  }
  best <- tail(coords(curve, "best"), 1)
  answer_in("best_points", "plain", tool("pROC", "coords"), classifier = score, rule = "youden",
            list(threshold = min(s[s > best$threshold]), sensitivity = best$sensitivity, specificity = best$specificity))
  hull <- ROCR::performance(ROCR::prediction(s, y), "rch")
  answer_in("hulls", "plain", tool("ROCR", "rch"), classifier = score,
            list(vertices.specificity = 1 - hull@x.values[[1]], vertices.sensitivity = hull@y.values[[1]]))

  call <- s >= CUTS[[score]]; at <- list(threshold = CUTS[[score]])
  counts <- c(tp = sum(call & y), fp = sum(call & !y), fn = sum(!call & y), tn = sum(!call & !y))
  answer_in("confusion", "plain", tool("base", "sum"), as.list(counts), classifier = score, level = NA)
  tests <- epiR::epi.tests(as.table(matrix(counts, 2, byrow = TRUE)))$detail
  for (positive in c(TRUE, FALSE)) {
    metric <- if (positive) "lr_positive" else "lr_negative"
    row <- tests[tests$statistic == if (positive) "lr.pos" else "lr.neg", ]
    add(metric, "log", tool("epiR", "epi.tests"), interval(row$est, c(row$lower, row$upper)), at = at)
    koopman <- PropCIs::riskscoreci(sum(call == positive & y), m, sum(call == positive & !y), n, 0.95)$conf.int
    add(metric, "score", tool("PropCIs", "riskscoreci"), interval(row$est, koopman), at = at)
    bayes <- function(ratio) { after <- plogis(qlogis(0.05) + log(ratio)); if (positive) after else 1 - after }
    restated <- c(at, prevalence = 0.05); metric <- if (positive) "ppv" else "npv"
    add(metric, "score", tool("PropCIs", "riskscoreci, by Bayes's rule"), interval(bayes(row$est), sort(bayes(koopman))), at = restated)
    add(metric, "mercaldo", tool("epiR", "epi.tests, by Bayes's rule"),
        interval(bayes(row$est), sort(bayes(c(row$lower, row$upper)))), at = restated)
    if (positive) add("false_per_true_positive", "score", tool("PropCIs", "riskscoreci, by Bayes's rule"),
                      interval(19 / row$est, rev(19 / koopman)), at = restated)
  }
}

for (level in 1:5) {
  among <- tapply(data$rating == level, -y, sum)
  answer("plain", "lr_band", "score", tool("PropCIs", "riskscoreci"), classifier = "rating", at = list(score = c(level, level)),
         interval(among[1] / m / (among[2] / n), PropCIs::riskscoreci(among[1], m, among[2], n, 0.95)$conf.int), tolerance = 1e-7)
}

# The logit intervals of Mercaldo, Lau and Zhou 2007, adjusted since no negative is called positive.
strict <- sapply(1:0, function(class) sum(data$new[y == class] >= 0.97))
stopifnot(strict[1] > 0, strict[2] == 0)
z <- qnorm(0.975); sizes <- c(m, n) + z^2
se <- (strict[1] + z^2 / 2) / sizes[1]; sp <- (n + z^2 / 2) / sizes[2]
logits <- list(ppv = c(log(se * 0.05 / ((1 - sp) * 0.95)), (1 - se) / (se * sizes[1]) + sp / ((1 - sp) * sizes[2])),
               npv = c(log(sp * 0.95 / ((1 - se) * 0.05)), se / ((1 - se) * sizes[1]) + (1 - sp) / (sp * sizes[2])))
for (metric in names(logits)) answer("empty cell", metric, "mercaldo_adjusted", paper("Mercaldo 2007"),
  interval(plogis(logits[[metric]][1]), plogis(logits[[metric]][1] + c(-z, z) * sqrt(logits[[metric]][2]))))

# A probit model with a scale term is the binormal model. A run of one class is one category.
for (score in c("rating", "old")) {
  pure <- tapply(y, data[[score]], function(own) if (var(c(own, own))) NA else own[1])
  run <- setNames(cumsum(c(TRUE, !(diff(pure) %in% 0))), names(pure))
  stopifnot(max(run) <= 50)
  fit <- ordinal::clm(factor(run[as.character(data[[score]])]) ~ y, scale = ~y, link = "probit", control = list(gradTol = 1e-10))
  scales <- list(a = list(function(t) t[1] / exp(t[2]), identity), b = list(function(t) -t[2], exp),
                 auc = list(function(t) t[1] / sqrt(1 + exp(2 * t[2])), pnorm))
  for (name in names(scales)) {
    inner <- scales[[name]][[1]]; back <- scales[[name]][[2]]; theta <- tail(coef(fit), 2); last <- length(coef(fit)) - 1:0
    se_of <- function(f) { slope <- numDeriv::grad(f, theta); sqrt(drop(slope %*% vcov(fit)[last, last] %*% slope)) }
    answer("plain", paste0("binormal_", name), "binormal_ml", tool("ordinal", "clm"), classifier = score, tolerance = 1e-6,
           interval(back(inner(theta)), back(inner(theta) + c(-z, z) * se_of(inner)), se = se_of(function(t) back(inner(t)))))
  }
}

for (score in c("new", "old")) {
  add <- function(...) answer("plain", ..., classifier = score)
  p <- data[[score]]; d <- rows_of(data, score)
  validated <- rms::val.prob(p, y, pl = FALSE); RMS <- tool("rms", "val.prob")
  add("brier", "score", RMS, list(estimate = validated[["Brier"]]))
  add("ici", "bound", RMS, list(estimate = validated[["Eavg"]]))
  add("spiegelhalter", "spiegelhalter", RMS, list(estimate = validated[["S:z"]], p = validated[["S:p"]]))
  for (slope in c(TRUE, FALSE)) {
    fit <- recalibrated(d, slope)
    add(if (slope) "calibration_slope" else "calibration_intercept", "sandwich", tool("sandwich", "vcovHC (HC3), or glm's if larger"),
        list(se = sqrt(max(tail(diag(sandwich::vcovHC(fit, "HC3")), 1), tail(diag(vcov(fit)), 1)))), tolerance = 1e-7)
  }

  decile <- cut(p, quantile(p, 0:10 / 10), include.lowest = TRUE)
  observed <- xtabs(cbind(y, 1 - y) ~ decile); expected <- xtabs(cbind(p, 1 - p) ~ decile)
  chi2 <- sum((observed - expected)^2 / expected)
  add("hosmer_lemeshow", "hosmer_lemeshow", paper("Hosmer and Lemeshow 1980"),
      list(estimate = chi2, df = 10, p = pchisq(chi2, 10, lower.tail = FALSE)))
  exact <- suppressWarnings(mapply(function(x, n) prop.test(x, n, correct = FALSE)$conf.int, observed[, 1], rowSums(observed)))
  answer_in("curves", "plain", tool("stats", "prop.test"), classifier = score, lapply(list(
    calibration_bins.n = rowSums(observed), calibration_bins.lower = exact[1, ], calibration_bins.upper = exact[2, ]), unname))

  # Lowess is linear in the outcomes, so smoothing each row alone gives its weight at every point.
  smooth <- function(outcome) { fit <- lowess(p, outcome, iter = 0); fit$y[!duplicated(fit$x)] }
  x <- sort(unique(p)); fitted_at <- 1
  while (tail(fitted_at, 1) < length(x)) {
    last <- tail(fitted_at, 1)
    fitted_at <- c(fitted_at, max(last + 1, which(x <= x[last] + 0.01 * diff(range(x)))))
  }
  size <- 1 / rowSums(apply(diag(length(p)), 2, smooth)^2)[fitted_at]
  observed <- pmin(pmax(smooth(y)[fitted_at], 0), 1); band <- mapply(wilson, observed, size, z)
  answer_in("curves", "plain", tool("stats", "lowess"), classifier = score, list(
    calibration_curve.predicted = x[fitted_at], calibration_curve.observed = observed,
    calibration_curve.lower = band[1, ], calibration_curve.upper = band[2, ]), tolerance = 1e-7)
  nearest <- sapply(p, function(own) which.min(round(abs(x[fitted_at] - own), 12)))
  gaps <- smooth(y)[match(p, x)] - p
  add("ici", "bound", MANUAL, interval(mean(abs(gaps)),
      distance_limits(mean(abs(gaps)), observed, size, tabulate(nearest, length(size)) / length(p), gaps, d)(0.05)))
}

bars <- lapply(1:0, function(class) hist(data$rating[y == class], 0:5 + 0.5, plot = FALSE))
answer_in("curves", "plain", tool("graphics", "hist"), classifier = "rating",
          list(histogram.edges = bars[[1]]$breaks, histogram.positive = bars[[1]]$density, histogram.negative = bars[[2]]$density))

# The bands, at every tenth of their 120 points.
d <- rows_of(data, "new"); picked <- seq(5, 120, 10); grid <- sin(picked / 121 * pi / 2)^2
band <- sapply(grid, height_limits, curve = roc_of(d), sizes = c(m, n), z = z)
false_positives <- 1 - sapply(1 - grid, height_limits, curve = roc_of(swapped(d)), sizes = c(n, m), z = z)
precision <- function(fpr) grid * m / (grid * m + fpr * n)
pick <- function(band, ...) setNames(unlist(list(...)), paste(band, rep(names(list(...)), each = 12), picked - 1, sep = "."))
answer_in("curves", "plain", MANUAL, classifier = "new", as.list(c(
  pick("roc_band", fpr = grid, lower = band[1, ], upper = band[2, ]),
  pick("precision_recall_band", recall = grid, lower = precision(false_positives[1, ]), upper = precision(false_positives[2, ])))))
# The manual's circle has no steps. Trying 25 directions can miss the corner of a step of the curve.
answer("plain", "sensitivity_at_specificity", "score", MANUAL, at = list(specificity = 0.9), tolerance = 0.007,
       interval(height(roc_of(d), 0.1), height_limits(roc_of(d), 0.1, c(m, n), z, 5000)))

# Near its ends, Youden's index takes the exact limit of a rate on that side.
rates <- list(c(sum(data$new[y == 1] >= 0.97), m), c(n, n))
rates <- lapply(rates, function(x) list(value = x[1] / x[2], limits = function(alpha) {
  usual <- suppressWarnings(prop.test(x[1], x[2], correct = FALSE)$conf.int); exact <- binom.test(x[1], x[2])$conf.int
  c(if (x[1] <= 3) min(usual[1], exact[1]) else usual[1], if (x[2] - x[1] <= 3) max(usual[2], exact[2]) else usual[2])
}))
answer("empty cell", "youden", "mover", paper("Zou and Donner 2008"), at_95(mover(rates[[1]], mapped(rates[[2]], function(x) 1 - x))))

# Thresholds by rule, on a copy of the rows as the tuning split.
for (score in names(CUTS)) {
  points <- coords(ROC(score), sort(unique(data[[score]])) - 1e-9, ret = c("threshold", "sensitivity", "specificity"))
  points$threshold <- sort(unique(data[[score]]))
  chosen <- list(specificity = min(which(points$specificity >= 0.8)), sensitivity = max(which(points$sensitivity >= 0.9)),
                 youden = which.max(points$sensitivity + points$specificity))
  for (rule in names(chosen)) answer_in("thresholds", "tuned", tool("pROC", "coords"), as.list(points[chosen[[rule]], ]), classifier = score, rule = rule)
}

bootstrap_answers(d, function(d) c(rate_of("ppv", 0.35)(d), average_precision_of()(d)), function(index, method, ...) {
  if (index == 1 || method == "bca") answer(method, c("ppv", "average_precision")[index], method, ...)
})

# Missing scores at their worst and their best.
for (scenario in c("worst", "best")) {
  filled <- ifelse(is.na(data$patchy), ifelse(y == (scenario == "best"), 99, -99), data$patchy)
  add <- function(metric, ...) answer("missing", sprintf("%s_%s_case", metric, scenario), ..., classifier = "patchy")
  add("auc", "envelope", MANUAL, at_95(area(transform(d, s = filled))))
  for (class in 1:0) add(if (class) "sensitivity" else "specificity", "wilson", tool("stats", "prop.test"),
    with(prop.test(sum((filled >= 0.7)[y == class] == class), sum(y == class), correct = FALSE), interval(estimate, conf.int)))
}
write_answers("binary")
