# One classifier's default intervals: on independent rows, with subjects, with weights, and with both.
source("answers.R"); source("figures.R")
data <- read_data("cases")
CUT <- 0.35; at <- list(threshold = CUT); WORTH <- c(4, -10, -20, 100)
PARTIAL <- binormal_model(mean_height(0.1))
# The binormal curves are graded more finely here, which moves a score limit in the third decimal.
MODELLED <- 0.002

for (design in c("plain", "clustered", "weighted", "both")) {
  d <- rows_of(data, "new", design)
  add <- function(metric, method, figure, ..., se = NULL) answer(design, metric, method, MANUAL, c(at_95(figure), se = se), ...)

  whole <- area(d)
  add("auc", "envelope", whole, se = whole$se)
  add("gini", "envelope", mapped(whole, function(x) 2 * x - 1))
  add("snr", "envelope", mapped(whole, function(x) sqrt(2) * qnorm(x)), tolerance = 1e-7)
  if (!plain(d)) answer(design, "auc", "obuchowski", paper("Obuchowski 1997"),
                        interval(whole$value, qnorm(c(0.025, 0.975), whole$value, whole$se), se = whole$se))
  for (rate in c("specificity", "sensitivity")) {
    own <- if (rate == "specificity") d else swapped(d)
    part <- envelope(mean_height(0.1), own, PARTIAL); range <- setNames(list(c(0.9, 1)), rate)
    add("partial_auc", "envelope", mapped(part, function(x) x / 10), at = range, tolerance = MODELLED / 10)
    answer(design, "partial_auc", "envelope", MANUAL, list(estimate = part$value / 10, se = part$se / 10), at = range)
    add("partial_auc_mcclish", "envelope", mapped(part, function(x) (1 + (x - 0.05) / 0.95) / 2), at = range, tolerance = MODELLED / 2)
    add(if (rate == "specificity") "sensitivity_at_specificity" else "specificity_at_sensitivity", "score",
        sensitivity_at(own, 0.9), at = setNames(list(0.9), rate), tolerance = 1e-6)
  }
  add("average_precision", "envelope", average_precision(d), at = NA, tolerance = MODELLED)
  # At a low prevalence, the grading matters more.
  add("average_precision", "envelope", average_precision(d, 0.05), at = list(prevalence = 0.05), tolerance = 0.005)
  youden <- sapply(d$s, function(cut) rate_of("sensitivity", cut)(d) + rate_of("specificity", cut)(d) - 1)
  best <- weighed_rates(d, max(d$s[youden > max(youden) - 1e-12]), 1, 1, -1)
  answer(design, "ks", "smirnov", MANUAL,
         interval(best$value, c(best$limits(2 * pnorm(-sqrt(-2 * log(0.025))))[1], best$limits(0.05)[2])))

  for (name in c("sensitivity", "specificity", "ppv", "npv", "accuracy")) add(name, "wilson", proportion(name, d, CUT), at = at)
  add("f1", "wilson", f1(d, CUT))
  add("false_per_true_positive", "wilson", mapped(proportion("ppv", d, CUT), function(x) 1 / x - 1), at = at)
  add("lr_positive", "score", likelihood_ratio(d, called(d, CUT)), tolerance = 1e-7)
  add("lr_negative", "score", likelihood_ratio(d, !called(d, CUT)))
  add("youden", "mover", weighed_rates(d, CUT, 1, 1, -1))
  add("mcc", "score", mcc(d, CUT))
  add("utility", "score", mean_worth(d, CUT, WORTH), tolerance = 1e-6)
  add("accuracy", "mover", weighed_rates(d, CUT, 0.05, 0.95))
  add("utility", "mover", weighed_rates(d, CUT, 0.05 * 120, 0.95 * 14, 0.05 * -20 + 0.95 * -10), tolerance = 1e-7)

  for (name in names(LOSSES)) add(name, "score", mean_loss(name, d))
  for (risk in c(0.1, 0.5)) add("net_benefit", "score", mean_worth(d, risk, c(0, -risk / (1 - risk), 0, 1)), at = list(risk = risk))
  add("observed_over_expected", "log", observed_over_expected(d))
  for (slope in c(TRUE, FALSE)) {
    found <- coefficient(d, slope)
    add(if (slope) "calibration_slope" else "calibration_intercept", "sandwich", found, se = found$se, tolerance = 1e-6)
  }
  add("ece", "bound", binned_error(d, cut(d$s, 0:10 / 10)))
  if (plain(d)) {
    add("ece_equal_count", "bound", binned_error(d, cut(d$s, quantile(d$s, 0:10 / 10), include.lowest = TRUE)))
    next
  }
  z <- mean_of((1 - 2 * d$s) * (d$y - d$s), d) / sqrt(larger_variance(1 - 2 * d$s, d))
  answer(design, "spiegelhalter", "spiegelhalter", MANUAL, list(estimate = z, p = 2 * pt(-abs(z), df_of(d))))

  # survey's variance has no correction for leverage, no cap and no caution, so it differs by a few percent.
  sampled <- survey::svydesign(~id, weights = ~w, data = transform(d, right = as.numeric(y == called(d, CUT)), loss = (y - s)^2))
  for (metric in c("accuracy", "brier")) {
    found <- survey::svymean(if (metric == "brier") ~loss else ~right, sampled)
    method <- if (metric == "brier") "score" else "wilson"; where <- if (metric == "brier") NA else at
    answer(design, metric, method, tool("survey", "svymean"), list(estimate = coef(found)[[1]]), at = where)
    answer(design, metric, method, tool("survey", "svymean"), list(se = survey::SE(found)[1]), at = where, tolerance = 0.05 * survey::SE(found)[1])
  }
}

d <- rows_of(data, "new", "both")
for (method in c("clopper_pearson", "jeffreys")) {
  answer(paste("both,", method), "sensitivity", method, MANUAL, at_95(proportion("sensitivity", d, CUT, method)))
}

# The binormal fit by ordinal, with a sandwich over subjects from the slopes of each row's log likelihood.
d <- rows_of(data, "rating", "both")
fit <- ordinal::clm(factor(s) ~ y, scale = ~y, data = d, weights = w, link = "probit", control = list(gradTol = 1e-10))
likelihood <- function(theta) {
  below <- function(category) pnorm((c(-Inf, theta[1:4], Inf)[category] - theta[5] * d$y) / exp(theta[6] * d$y))
  d$w * log(below(d$s + 1) - below(d$s))
}
a_of <- function(theta) theta[[5]] / exp(theta[[6]])
errors <- by_subject(drop(numDeriv::jacobian(likelihood, coef(fit)) %*% vcov(fit) %*% numDeriv::grad(a_of, coef(fit))), d)
se <- sqrt(sandwich_variance(errors, d))
answer("both, ratings", "binormal_a", "binormal_ml", tool("ordinal", "clm"), classifier = "rating", tolerance = 1e-6,
       interval(a_of(coef(fit)), a_of(coef(fit)) + c(-se, se) * critical(0.05, class_df(d)), se = se))
write_answers("designs")
