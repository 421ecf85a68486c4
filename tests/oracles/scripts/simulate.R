# Simulates the files in ../data. No real person is in them.
set.seed(14)
save_as <- function(rows, name) write.csv(rows, sprintf("../data/%s.csv", name), row.names = FALSE, quote = FALSE, na = "")
rated <- function(latent) findInterval(latent, c(-0.7, 0.1, 0.9, 1.7)) + 1

patient <- rep(1:110, sample(1:4, 110, TRUE, c(4, 3, 2, 1)))
n <- length(patient)
truth <- rbinom(n, 1, plogis(rnorm(110, -0.6, 1.1))[patient])
shared <- 0.6 * rnorm(110)[patient] + 0.5 * rnorm(n)
latent <- function(separation) separation * truth + shared + 0.6 * rnorm(n)
save_as(data.frame(
  patient, truth, weight = round(rlnorm(n, 0, 0.4), 2),
  site = c("east", "north", "south")[patient %% 3 + 1], side = sample(c("left", "right"), n, TRUE),
  new = round(plogis(-2.4 + 1.9 * latent(1.6)), 5), old = round(plogis(-0.9 + 0.8 * latent(1.1)), 2),
  rating = rated(latent(1.4)), rule = as.integer(latent(1.3) > 0.8),
  patchy = replace(round(latent(1.5), 3), sample(n, 14), NA)), "cases")

truth <- rep(1:0, c(31, 47))
difficulty <- rnorm(78, 0, 0.6)
in_modality <- matrix(rnorm(3 * 78, 0, 0.45), 78)
cases <- data.frame(case = 1:78, patient = sample(45, 78, TRUE), truth, weight = round(runif(78, 1, 3), 1),
                    model = round(1.7 * truth + difficulty + rnorm(78, 0, 0.7), 3))
readings <- do.call(rbind, lapply(1:4, function(reader) {
  skill <- c(1.9, 1.3, 1.5) + rnorm(1, 0, 0.25) + rnorm(3, 0, 0.25)
  own <- difficulty + rnorm(78, 0, 0.4)
  read <- function(modality) rated(skill[modality] * truth + own + in_modality[, modality] + rnorm(78, 0, 0.5))
  do.call(rbind, lapply(1:2, function(session) data.frame(
    cases, reader = paste0("r", reader), session, aided = read(1), unaided = read(2), other = read(3),
    call = as.integer(read(2) >= 3))))
}))
save_as(readings, "readings")

lasting <- rnorm(420)
quarter <- function(number, customer, shift, separation) {
  n <- length(customer)
  risk <- 0.8 * lasting[customer] + 0.6 * rnorm(n) + shift
  pd <- round(plogis(-1.6 + 1.2 * risk), 5)
  data.frame(
    period = number, customer, truth = rbinom(n, 1, plogis(-1.5 + separation * risk)), pd,
    rival = round(risk + rnorm(n, 0, 0.8), 4), grade = LETTERS[findInterval(pd, c(0.08, 0.2, 0.4)) + 1],
    channel = sample(c("branch", "phone", "web"), n, TRUE, c(0.45, 0.3, 0.25 + shift)),
    amount = round(rlnorm(n, 5, 0.5)))
}
save_as(rbind(quarter(1, 1:320, 0, 1.3), quarter(2, 121:420, 0.25, 0.9)), "periods")
