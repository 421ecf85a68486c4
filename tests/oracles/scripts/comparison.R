# Differences between classifiers.
source("answers.R"); source("figures.R")
data <- read_data("cases")
CUTS <- c(0.35, 0.4); PARTIAL <- binormal_model(mean_height(0.1))
# As in designs.R, the binormal curves are graded more finely here.
MODELLED <- 0.002

for (design in c("plain", "clustered", "weighted", "both")) {
  sides <- lapply(c("new", "old"), rows_of, data = data, design = design); d <- sides[[1]]
  study <- paste(design, "pair"); wald <- if (plain(d)) "delong" else "obuchowski"
  add <- function(metric, method, source, expected, ...) answer(study, metric, method, source, expected, versus = "old", ...)
  both <- function(figure) Map(figure, sides, CUTS)

  areas <- lapply(sides, area); gain <- areas[[1]]$value - areas[[2]]$value
  se <- sqrt(sum(obuchowski(areas[[1]]$pull - areas[[2]]$pull, d)))
  add("auc", wald, paper("Obuchowski 1997"), interval(gain, qnorm(c(0.025, 0.975), gain, se), se = se, p = 2 * pnorm(-abs(gain) / se)))
  student <- function(alpha) gain + c(-se, se) * critical(alpha, df_of(d))
  add("auc", paste0(wald, "_guarded"), MANUAL, tested(guarded_difference(areas[[1]], areas[[2]], student, d)))

  for (name in c("sensitivity", "specificity", "accuracy")) {
    own <- both(function(d, cut) cells(name, d, cut)); among <- own[[1]]$among; gains <- own[[1]]$hits - own[[2]]$hits
    tango <- list(value = mean_of(gains, d, among), limits = score_limits(gains, d, c(-1, 1), among))
    add(name, "tango", MANUAL, tested(tango), tolerance = 1e-6)
    rates <- both(function(d, cut) proportion(name, d, cut))
    add(name, "tango_guarded", MANUAL, tested(guarded_difference(rates[[1]], rates[[2]], tango$limits, d)), tolerance = 1e-6)
    if (!plain(d)) next
    won <- sum(gains[among] > 0); lost <- sum(gains[among] < 0)
    # PropCIs stops its search within 1e-7 of a limit.
    add(name, "tango", tool("PropCIs", "scoreci.mp"), interval(tango$value, PropCIs::scoreci.mp(lost, won, sum(among), 0.95)$conf.int), tolerance = 1e-6)
    add(name, "mcnemar", tool("stats", "binom.test"), list(estimate = tango$value, p = binom.test(won, won + lost)$p.value))
  }

  for (name in names(LOSSES)) {
    gaps <- losses(name, sides[[1]]) - losses(name, sides[[2]]); means <- lapply(sides, mean_loss, name = name)
    add(name, "score", MANUAL, tested(guarded_difference(means[[1]], means[[2]], score_limits(gaps[, 1], d, range(gaps)), d)), tolerance = 1e-6)
  }

  by_mover <- function(figures, shrink = 1, rows = d) {
    r <- correlation(figures[[1]]$errors, figures[[2]]$errors)
    guarded_difference(figures[[1]], figures[[2]], mover(figures[[1]], figures[[2]], r * if (r > 0) shrink else 1)$limits, rows)
  }
  tables <- list(ppv = function(d, cut) proportion("ppv", d, cut), npv = function(d, cut) proportion("npv", d, cut), f1 = f1, mcc = mcc)
  for (name in names(tables)) add(name, "mover", MANUAL, tolerance = 1e-6,
    tested(by_mover(both(tables[[name]]), 1 - 2 / min(sapply(classes(d), subjects, d = d)))))
  add("sensitivity_at_specificity", "mover", MANUAL, at_95(by_mover(lapply(sides, sensitivity_at, 0.9))), tolerance = 1e-6)
  add("specificity_at_sensitivity", "mover", MANUAL, at_95(by_mover(lapply(lapply(sides, swapped), sensitivity_at, 0.9), rows = swapped(d))), tolerance = 1e-6)
  add("average_precision", "mover", MANUAL, at_95(by_mover(lapply(sides, average_precision))), tolerance = MODELLED)
  part <- by_mover(lapply(sides, envelope, f = mean_height(0.1), model = PARTIAL))
  add("partial_auc", "mover", MANUAL, at_95(mapped(part, function(x) x / 10)), tolerance = MODELLED / 10)
  add("partial_auc_mcclish", "mover", MANUAL, at_95(mapped(part, function(x) x / 1.9)), tolerance = MODELLED / 2)

  calls <- transform(rows_of(data, "rule", design), s = s - 0.5)
  for (metric in c("sensitivity_at_specificity", "specificity_at_sensitivity")) {
    turn <- if (startsWith(metric, "sensitivity")) identity else swapped
    match <- matched_gain(turn(d), turn(calls))
    match$limits <- function(alpha) match$value + c(-1, 1) * critical(alpha, class_df(d)) * sqrt(sum(match$errors^2))
    answer(study, metric, "matched", MANUAL, tested(guarded(match, turn(d))), versus = "rule", tolerance = 1e-6)
  }

  if (plain(d)) next
  pulls <- lapply(c("old", "rule"), function(score) influence(auc_of, rows_of(data, score, design)) - areas[[1]]$pull)
  gaps <- sapply(c("old", "rule"), function(score) auc_of(rows_of(data, score, design)) - areas[[1]]$value)
  T2 <- drop(gaps %*% solve(outer(1:2, 1:2, Vectorize(function(i, j) sum(obuchowski(pulls[[i]], d, pulls[[j]])))), gaps))
  df <- df_of(d)
  p <- if (is.finite(df)) pf(T2 * (df - 1) / (2 * df), 2, df - 1, lower.tail = FALSE) else pchisq(T2, 2, lower.tail = FALSE)
  answer(study, "auc_all_equal", "obuchowski", paper("Hotelling's test"), list(estimate = T2, df = 2, p = p), classifier = NA, tolerance = 1e-6)
}
write_answers("comparison")
