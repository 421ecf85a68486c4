# Simulated data: see make_sources.py.
title: Two training procedures on simulated markers
data: training.csv
truth: ill
columns: {case: sample, subject: patient, split: split}
classifiers:
  Discriminant:
    trainer: training_models.py:Discriminant
    features: &markers [m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11, m12]
    threshold: {specificity: 0.8, split: train}
  Neighbours: {trainer: "training_models.py:Neighbours", features: *markers}
training:
  methods: [bootstrap632, cross_validation, jackknife, learning_curve, variance]
  batch: 250
report:
  text:
    summary: This is a demonstration. The data are simulated.
