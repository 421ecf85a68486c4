title: The model that is about to be deployed
data: results/scores.csv
truth: disease
columns: {case: patient, split: split}
classifiers:
  Model: {score: score}
criteria:
  - {classifier: Model, metric: auc, above: 0.8}
