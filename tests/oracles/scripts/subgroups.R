# Differences between subgroup levels. A patient has one site, and may have both sides.
source("answers.R"); source("figures.R")
suppressMessages(library(pROC))
data <- read_data("cases")
SITES <- c("east", "north", "south")
curves <- lapply(split(data, data$site), function(own) roc(own$truth, own$new, levels = 0:1, direction = "<"))

for (site in SITES) answer("sites, delong", "auc", "delong", tool("pROC", "ci.auc"),
                           interval(auc(curves[[site]]), ci.auc(curves[[site]])[-2]), level = site)
tests <- lapply(curves[-1], roc.test, curves$east, paired = FALSE)
adjusted <- p.adjust(sapply(tests, `[[`, "p.value"), "holm")
for (site in names(tests)) with(tests[[site]], answer("sites, delong", "auc_difference", "delong", tool("pROC", "roc.test"), level = site,
  list(estimate = -diff(unname(estimate)), se = -diff(unname(estimate)) / statistic[[1]], df = parameter[[1]], p = p.value, p_adjusted = adjusted[[site]])))
pooled <- metafor::rma(sapply(curves, auc), sapply(curves, var), method = "FE")
answer("sites, delong", "auc_heterogeneity", "cochran", tool("metafor", "rma"), list(estimate = pooled$QE, p = pooled$QEp, df = 2))

# The correlation of two levels' figures, from the patients who are in both.
tie_of <- function(sides) {
  errors <- lapply(sides, function(side) replace(numeric(max(data$patient)), as.integer(names(side$errors)), side$errors))
  correlation(errors[[1]], errors[[2]])
}

FIGURES <- list(auc = area, sensitivity = function(d) proportion("sensitivity", d, 0.35),
                specificity = function(d) proportion("specificity", d, 0.35))
for (metric in names(FIGURES)) {
  levels <- lapply(split(rows_of(data, "new"), data$site), FIGURES[[metric]])
  for (site in SITES[-1]) answer("sites", paste0(metric, "_difference"), "mover", paper("Zou and Donner 2008"),
                                 tested(mover(levels[[site]], levels$east)), level = site)
  Q <- function(common) sum(sapply(levels, function(level) {
    (qnorm(0.975) * (level$value - common) / (level$value - level$limits(0.05)[1 + (level$value < common)]))^2
  }))
  least <- optimize(Q, range(sapply(levels, `[[`, "value")), tol = 1e-10)$objective
  answer("sites", paste0(metric, "_heterogeneity"), "cochran", MANUAL, list(estimate = least, p = pchisq(least, 2, lower.tail = FALSE)))

  sides <- lapply(split(rows_of(data, "new", "both"), data$side), FIGURES[[metric]])
  answer("sides", paste0(metric, "_difference"), "mover", paper("Zou and Donner 2008"),
         tested(mover(sides$right, sides$left, tie_of(sides))), level = "right")
}

sides <- split(rows_of(data, "new", "both"), data$side); areas <- lapply(sides, area); ses <- sapply(areas, `[[`, "se")
se <- sqrt(sum(ses^2) - 2 * tie_of(areas) * prod(ses)); df <- sum(ses^2)^2 / sum(ses^4 / (sapply(sides, subjects) - 1))
gain <- areas$right$value - areas$left$value
answer("sides, delong", "auc_difference", "obuchowski", paper("Obuchowski 1997, with Welch's t"), level = "right",
       interval(gain, gain + c(-se, se) * critical(0.05, df), df = df, p = 2 * pt(-abs(gain) / se, df)))

area_at <- function(own, site) auc_of(own[own$site == site, ])
bootstrap_answers(cbind(rows_of(data, "new"), site = data$site), function(own) area_at(own, "north") - area_at(own, "east"),
                  function(index, method, ...) answer(paste("sites,", method), "auc_difference", method, ..., level = "north"))
write_answers("subgroups")
