# The studies that the reference cases refer to. One with `counts`, of positives and negatives at
# each score from 1 up, is built from those; the others read simulated.csv. `plan` adds to or
# replaces keys of the plan in cases.py.
hanley:
  title: "Published: ratings of CT images"
  counts: [[3, 2, 2, 11, 33], [33, 6, 6, 11, 2]]
newcombe:
  title: "Published: intervals for 81 of 263 and 15 of 148"
  counts: [[182, 81], [15, 133]]
screening:
  title: "Published: screening with sensitivity 0.95 and specificity 0.5"
  counts: [[5, 95], [50, 50]]
  plan: {prevalence: 0.05, utilities: {tp: 100, fp: -10, tn: 4, fn: -20}}
ranking:
  title: "Simulated: discrimination"
  plan: {subgroups: site, intervals: {replicates: 20000}}
table:
  title: "Simulated: the 2×2 table at a threshold"
exact:
  title: "Simulated: exact intervals"
  plan: {intervals: {proportion: clopper_pearson}}
calibration:
  title: "Simulated: calibration and net benefit"
paired:
  title: "Simulated: two classifiers on the same cases"
clustered:
  title: "Simulated: several cases per subject"
  plan: {columns: {subject: patient}, intervals: {replicates: 20000}}
weighted:
  title: "Simulated: sampling weights"
  plan: {columns: {weight: weight}}
