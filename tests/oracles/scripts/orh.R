# The analysis of Obuchowski and Rockette 1995, with the degrees of freedom of Hillis 2007, from the whole
# covariance matrix and R's analysis of variance.

# `readings` holds rows for each reader in each modality, with the reader changing fastest.
jackknife_covariance <- function(readings, f) {
  ids <- unique(readings[[1]]$id)
  left_out <- sapply(readings, function(d) sapply(ids, function(id) f(d[d$id != id, ])))
  cov(left_out) * (length(ids) - 1)^2 / length(ids)
}

pairwise <- function(items, f) outer(seq_along(items), seq_along(items), Vectorize(function(i, j) f(items[[i]], items[[j]])))

delong_covariance <- function(readings) pairwise(
  lapply(readings, function(d) pROC::roc(d$y, d$s, levels = 0:1, direction = "<")),
  function(a, b) if (identical(a, b)) pROC::var(a) else pROC::cov(a, b, method = "delong"))

# The product of two AUCs, less its unbiased estimate from pairs that share no case (Gallas 2006).
unbiased_covariance <- function(readings) pairwise(lapply(readings, wins), function(a, b) {
  others <- (1 - diag(nrow(a))) %*% b %*% (1 - diag(ncol(a))) / ((nrow(a) - 1) * (ncol(a) - 1))
  mean(a) * mean(b) - mean(a * others)
})

# `se` and `df` are those of a difference or, with one modality, of its mean.
orh <- function(values, covariance, r, fixed = FALSE, most_df = Inf) {
  t <- length(values) / r; modality <- gl(t, r); reader <- gl(r, 1, t * r)
  mean_where <- function(same_modality, same_reader) {
    mean(covariance[outer(modality, modality, "==") == same_modality & outer(reader, reader, "==") == same_reader])
  }
  error <- mean_where(TRUE, TRUE); cov2 <- mean_where(TRUE, FALSE)
  if (t == 1) {
    total <- if (fixed) error + (r - 1) * max(cov2, 0) else var(values) + r * max(cov2, 0)
    df <- if (fixed) Inf else total^2 / (var(values)^2 / (r - 1))
    return(list(means = mean(values), se = sqrt(total / r), df = min(df, most_df)))
  }
  cov1 <- mean_where(FALSE, TRUE); cov3 <- mean_where(FALSE, FALSE)
  squares <- setNames(anova(lm(values ~ modality + reader))[["Mean Sq"]], c("T", "R", "TR"))
  total <- if (fixed) error - cov1 + (r - 1) * max(cov2 - cov3, 0) else squares[["TR"]] + r * max(cov2 - cov3, 0)
  df <- if (fixed) Inf else total^2 / (squares[["TR"]]^2 / ((t - 1) * (r - 1)))
  list(means = unname(tapply(values, modality, mean)), se = sqrt(2 * total / r), df = min(df, most_df), F = squares[["T"]] / total,
       components = list(variance_reader = (squares[["R"]] - squares[["TR"]]) / t - cov1 + cov3,
                         variance_modality_reader = squares[["TR"]] - error + cov1 + cov2 - cov3,
                         variance_error = error, cov1 = cov1, cov2 = cov2, cov3 = cov3))
}
