# Simulated data: see make_sources.py.
title: Simulated readers with and without an aid
data: readers.csv
truth: ill
columns: {case: image, reader: reader, repeat: session}
sampling: enriched
classifiers:
  Aided: {score: aided, threshold: 3}
  Unaided: {score: unaided, threshold: 3}
  Aid alone: {score: aid, threshold: 0.5}
readers: {standalone: Aid alone}
criteria:
  - {classifier: Aided, versus: Unaided, metric: auc, above: 0}
report:
  text:
    summary: This is a demonstration. The data and the readers are simulated.
