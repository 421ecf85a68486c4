# The studies that the answers name: a file of data/, and a plan. `truth: truth` is added to each.
plain:
  data: cases
  classifiers:
    new: &new {score: new, scale: probability, threshold: 0.35}
    old: &old {score: old, scale: probability, threshold: 0.4}
    rating: {score: rating, threshold: 4}
  <<: &catalogue
    prevalence: 0.05
    utilities: {tp: 100, fp: -10, tn: 4, fn: -20}
    curve:
      specificity: [0.8, 0.9]
      sensitivity: [0.8, 0.9]
      partial_auc:
        - specificity: [0.9, 1]
        - sensitivity: [0.9, 1]
        - specificity: [0.6, 0.85]
        - sensitivity: [0.6, 0.85]
empty cell:
  data: cases
  classifiers: {new: {score: new, threshold: 0.97}}
  prevalence: 0.05
tuned:
  data: cases
  columns: {split: split}
  classifiers:
    new: {score: new, threshold: &rules [{specificity: 0.8}, {sensitivity: 0.9}, youden]}
    old: {score: old, threshold: *rules}
    rating: {score: rating, threshold: *rules}
bca:
  data: cases
  classifiers: {new: *new}
  intervals: &bca {auc: bca, proportion: bca, replicates: 20000}
percentile:
  data: cases
  classifiers: {new: *new}
  intervals: &percentile {auc: percentile, proportion: percentile, replicates: 20000}
missing:
  data: cases
  classifiers: {patchy: {score: patchy, threshold: 0.7}}

clustered: {data: cases, classifiers: {new: *new}, columns: &clustered {subject: patient}, <<: *catalogue}
weighted: {data: cases, classifiers: {new: *new}, columns: &weighted {weight: weight}, <<: *catalogue}
both: {data: cases, classifiers: {new: *new}, columns: &both {subject: patient, weight: weight}, <<: *catalogue}
both, clopper_pearson: {data: cases, classifiers: {new: *new}, columns: *both, intervals: {proportion: clopper_pearson}}
both, jeffreys: {data: cases, classifiers: {new: *new}, columns: *both, intervals: {proportion: jeffreys}}
both, ratings: {data: cases, classifiers: {rating: {score: rating}}, columns: *both}

plain pair: &pair
  data: cases
  classifiers: {new: *new, old: *old, rule: {score: rule}}
clustered pair: {<<: *pair, columns: *clustered}
weighted pair: {<<: *pair, columns: *weighted}
both pair: {<<: *pair, columns: *both}

sites: &sites
  data: cases
  classifiers: {new: *new}
  subgroups: [{column: site, reference: east}]
sites, delong: {<<: *sites, intervals: {auc: delong}}
sites, bca: {<<: *sites, intervals: *bca}
sites, percentile: {<<: *sites, intervals: *percentile}
sides: &sides {<<: *sites, columns: *both, subgroups: [{column: side, reference: left}]}
sides, delong: {<<: *sides, intervals: {auc: delong}}

readers, jackknife: &readers
  data: readings
  columns: &readings {case: case, reader: reader, repeat: session}
  classifiers:
    aided: {score: aided, threshold: 3}
    unaided: {score: unaided, threshold: 3}
    other: {score: other, threshold: 3}
    model: {score: model}
  readers: {standalone: model}
readers, delong: {<<: *readers, readers: {standalone: model, covariance: delong}}
readers, unbiased: {<<: *readers, readers: {standalone: model, covariance: unbiased}}
fixed readers: {<<: *readers, readers: {standalone: model, effect: fixed}}
readers, both: {<<: *readers, columns: {<<: [*readings, *both]}}
yes/no readers: {<<: *readers, classifiers: {model: {score: model}, call: {score: call}}}

audit: &audit
  data: periods
  columns: {period: period}
  classifiers: {pd: {score: pd, scale: probability}, rival: {score: rival}}
  audit: {grade: grade, covariates: channel, alert_budget: 0.2, value: amount}
audit, customers: {<<: *audit, columns: {period: period, subject: customer}}
audit, delong: {<<: *audit, intervals: {auc: delong}}
audit, weighted: {<<: *audit, columns: {period: period, weight: amount}, intervals: {auc: delong}}
