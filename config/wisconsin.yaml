# Real public data: see README.md in this folder for the credit, and make_wisconsin.py for the scores.
title: Three classifiers of breast masses from fine-needle aspirates
date: 2027-01-02
data: wisconsin.csv
truth: {column: diagnosis, positive: malignant, negative: benign}
columns: {case: sample, split: split}
classifiers:
  All features:
    score: p_all
    scale: probability
    threshold: 0.53
    parameters: 30
    developed_on: &steps {feature_selection: none, fitting: train, threshold: tune}
  Nuclear size: {score: p_size, scale: probability, threshold: 0.46, parameters: 2, developed_on: *steps}
  Nuclear texture: {score: p_texture, scale: probability, threshold: 0.17, parameters: 2, developed_on: *steps}
subgroups:
  - {column: symmetry, cuts: [0.18]}
  - {column: fractal dimension, cuts: [0.062]}
report:
  text:
    summary: >
      This is a demonstration on the public Wisconsin diagnostic breast cancer data of Wolberg,
      Street and Mangasarian. The classifiers were made for it and are not for clinical use.
    data: |
      Each case is a breast mass, described by 30 features of the cell nuclei in an image of a
      fine-needle aspirate. W. H. Wolberg, W. N. Street and O. L. Mangasarian collected and
      labelled the data at the University of Wisconsin (*Breast Cancer Wisconsin (Diagnostic)*,
      UCI Machine Learning Repository, 1995, doi:10.24432/C5DW2B; CC BY 4.0). The copy used here
      has no patient identifiers.

      Cases were assigned at random to training (40%), tuning (20%) and test (40%).
      The classifiers are logistic regressions fitted on the training split: *All features* on all
      30, *Nuclear size* on mean radius and area, and *Nuclear texture* on mean texture and
      smoothness.
    operating_points: >
      Each threshold is the highest, to two decimals, that gave a sensitivity of at least 90% on
      the tuning split.
    subgroups: >
      The data hold no demographic or site information. The subgroups divide two features of the
      nuclei, mean symmetry and mean fractal dimension, near their medians in the training split.
