# Simulated data: see make_audit.py. A drift is planted from the sixth quarter, so this exits 4.
title: "Retail scorecard: quarterly audit (simulated data)"
date: 2027-04-15
profile: audit
data: audit/*.csv.gz
truth: default
columns: {case: customer, subject: customer, date: date}
classifiers:
  Scorecard: {score: points, direction: lower, threshold: 560, version: "3"}
  Challenger: {score: challenger, scale: probability}
subgroups: [channel]
audit:
  period: quarter
  baseline: 2025Q1
  maturity_days: 90
  grade: grade
  predicted: pd
  value: balance
  covariates: [balance]
  alert_budget: 0.1
  findings: audit_findings.csv
report:
  text:
    summary: >
      All data and findings in this report are simulated. A high score is good. From 2026Q2 the
      simulation makes the scorecard noisier and more generous, to show what a drift looks like.
