# Simulated data with leaks planted in them: see make_leaky.py. The run is meant to exit 3.
title: A leaky study, on simulated data
date: 2027-01-02
data: leaky.csv
truth: {column: outcome, positive: disease}
columns:
  case: image
  subject: patient
  fingerprint: sha256
  site: hospital
  date: date
  split: split
classifiers:
  Nearest neighbours:
    score: score
    threshold: {youden: true, split: test}
    developed_on: {feature_selection: all, fitting: train}
    parameters: 120
report:
  text:
    data: >
      The data are simulated, and the features are pure noise: no classifier can do better than
      chance on new patients. Images were split at random although each patient has three, features
      were selected on all rows, and six training images were copied into the test split under new
      identifiers. Waive the failed checks to see how good the classifier then looks.
