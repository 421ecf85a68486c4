# A period against its baseline, from docs/audit.md. Most customers are in both.
source("answers.R"); source("figures.R")
suppressMessages(library(pROC))
data <- read_data("periods"); periods <- split(data, data$period); then <- periods[[1]]; now <- periods[[2]]
add <- function(..., study = "audit", classifier = "pd") answer(study, ..., classifier = classifier, period = "2")
wilson_of <- function(hits) list(value = mean(hits), limits = function(alpha) {
  prop.test(sum(hits), length(hits), conf.level = 1 - alpha, correct = FALSE)$conf.int
})
PROP_TEST <- tool("stats", "prop.test"); MOVER <- paper("Zou and Donner 2008")

# Every R for which the interval of the first less R times the second holds 0.
ratio <- function(first, second, r = 0) list(value = first$value / second$value, limits = function(alpha) {
  sapply(1:2, function(end) solve_for(function(R) mover(first, mapped(second, function(x) R * x), r)$limits(alpha)[end], 0.1, 10))
})

rates <- lapply(periods, function(own) wilson_of(own$truth))
areas <- lapply(periods, function(own) area(rows_of(own, "pd")))
add("prevalence", "wilson", PROP_TEST, at_95(rates[[2]]), classifier = NA)
for (study in c("audit", "stored baseline")) {
  stored <- study != "audit"; method <- if (stored) "unpaired" else "mover"
  # Stored limits are for one level only, so there the p-value is not that of the rows.
  report <- if (stored) at_95 else tested
  add("prevalence_change", method, MOVER, report(mover(rates[[2]], rates[[1]])), classifier = NA, study = study)
  add("prevalence_ratio", method, MANUAL, at_95(ratio(rates[[2]], rates[[1]])), classifier = NA, study = study)
  add("auc_change", method, MOVER, report(mover(areas[[2]], areas[[1]])), study = study)
}

aligned <- function(errors, own) replace(numeric(max(data$customer)), own$customer, errors)
errors <- lapply(periods, function(own) aligned(own$truth - mean(own$truth), own))
r <- correlation(errors[[1]], errors[[2]])
add("prevalence_change", "mover", MOVER, tested(mover(rates[[2]], rates[[1]], r)), classifier = NA, study = "audit, customers")
add("prevalence_ratio", "mover", MANUAL, at_95(ratio(rates[[2]], rates[[1]], r)), classifier = NA, study = "audit, customers")
errors <- Map(function(figure, own) aligned(figure$errors, own), areas, periods)
limits <- mover(areas[[2]], areas[[1]], correlation(errors[[1]], errors[[2]]))$limits
add("auc_change", "mover", MANUAL, study = "audit, customers",
    tested(guarded_difference(areas[[2]], areas[[1]], limits, rows_of(now, "pd"), errors[[2]] - errors[[1]])))

curves <- function(score) lapply(periods, function(own) roc(own$truth, xtfrm(factor(own[[score]])), levels = 0:1, direction = "<"))
scores <- curves("pd"); change <- auc(scores[[2]])[1] - auc(scores[[1]])[1]
add("auc_change", "delong", tool("pROC", "var"), study = "audit, delong",
    interval(change, qnorm(c(0.025, 0.975), change, sqrt(var(scores[[1]]) + var(scores[[2]])))))
weighted <- lapply(periods, function(own) area(transform(rows_of(own, "pd"), w = own$amount)))
change <- weighted[[2]]$value - weighted[[1]]$value
add("auc_change", "obuchowski", paper("Obuchowski 1997"), study = "audit, weighted",
    interval(change, qnorm(c(0.025, 0.975), change, sqrt(weighted[[1]]$se^2 + weighted[[2]]$se^2))))
for (name in c("pd", "rival")) {
  own <- curves(if (name == "pd") "grade" else name); S <- (auc(own[[1]])[1] - auc(own[[2]])[1]) / sqrt(var(own[[2]]))
  add("auc_ecb_test", "ecb", tool("pROC", "auc and var, in the test of ECB 2019"), list(estimate = S, p_one_sided = pnorm(-S)), classifier = name)
}

for (grade in c(NA, LETTERS[1:4])) {
  own <- if (is.na(grade)) now else now[now$grade == grade, ]; shapes <- c(sum(own$truth), sum(!own$truth)) + 0.5
  add("event_rate", "jeffreys", tool("stats", "qbeta and pbeta, in the test of ECB 2019"), at = if (is.na(grade)) NA else list(grade = grade),
      interval(mean(own$truth), qbeta(c(0.025, 0.975), shapes[1], shapes[2]), versus_estimate = mean(own$pd),
               p_one_sided = pbeta(mean(own$pd), shapes[1], shapes[2])))
}

# Yurdakul and Naranjo 2020. The root of the index is a distance, which noise moves by at most the root of a chi-square.
psi <- function(bin, ...) {
  share <- prop.table(table(data$period, bin), 1); unit <- 1 / nrow(now) + 1 / nrow(then); df <- ncol(share) - 1
  value <- sum((share[2, ] - share[1, ]) * log(share[2, ] / share[1, ]))
  add("psi", "chi_square", paper("Yurdakul and Naranjo 2020"), list(estimate = value, df = df, p = pchisq(value / unit, df, lower.tail = FALSE)), ...)
  add("psi", "chi_square", MANUAL, interval(value, pmax(sqrt(value) + sqrt(unit) * c(-sqrt(qchisq(0.975, df)), qnorm(0.975)), 0)^2), ...)
}
psi(cut(data$pd, c(-Inf, quantile(then$pd, 1:9 / 10), Inf)))
psi(data$channel, classifier = NA, at = list(covariate = "channel"))
psi(data$grade, classifier = NA, at = list(grade = "grade"))

# The delta method, and z squared times the bias that noise adds.
indices <- lapply(periods, function(own) {
  share <- c(prop.table(table(own$grade))); H <- sum(share^2); n <- nrow(own)
  se <- sqrt(drop(2 * share %*% (diag(share) - share %o% share) %*% (2 * share)) / n)
  list(value = H, limits = function(alpha) H + c(-1, 1) * (critical(alpha) * se + critical(alpha)^2 * (1 - H) / n))
})
add("herfindahl", "bound", MANUAL, at_95(indices[[2]], versus_estimate = indices[[1]]$value), classifier = NA)
add("herfindahl_ratio", "mover", MANUAL, at_95(ratio(indices[[2]], indices[[1]]), p = p_value(mover(indices[[2]], indices[[1]]))), classifier = NA)

# A fifth of the cases are alerted.
alerts <- lapply(now[c("pd", "rival")], function(score) rank(-score) <= nrow(now) / 5); bad <- now$truth == 1
add("precision_at_budget", "wilson", PROP_TEST, at_95(wilson_of(bad[alerts$pd])))
add("recall_at_budget", "score", PROP_TEST, at_95(wilson_of(alerts$pd[bad])))
gains <- alerts$pd - alerts$rival
add("recall_at_budget", "score", tool("PropCIs", "scoreci.mp"), versus = "rival", tolerance = 1e-6,
    interval(mean(gains[bad]), PropCIs::scoreci.mp(sum(gains[bad] < 0), sum(gains[bad] > 0), sum(bad), 0.95)$conf.int))

by_value <- transform(rows_of(now, "pd"), w = now$amount); d <- by_value[alerts$pd, ]
add("value_precision_at_budget", "wilson", MANUAL, at_95(guarded(figure_of(function(d) mean_of(d$y, d), d, proportion_limits(d$y, d)), d)))
recall <- function(caught, bounds) guarded(list(
  value = mean_of(caught, by_value, bad), limits = score_limits(caught, by_value, bounds, bad),
  errors = errors_of_mean(caught, by_value, bad), range = bounds, smooth = FALSE,
  unseen = function(weights, right) weighted.mean(c(caught[bad], bounds[1 + right]), c(now$amount[bad], weights[1]))), by_value)
add("value_recall_at_budget", "score", MANUAL, at_95(recall(alerts$pd + 0, 0:1)))
add("value_recall_at_budget", "score", MANUAL, tested(recall(gains, c(-1, 1))), versus = "rival", tolerance = 1e-6)
write_answers("audit")
