# Simulated data: see make_submission.py. No real patient, site or device is described.
title: "Pneumothorax triage 2.1: standalone performance (simulated data)"
date: 2027-01-02
data: submission.csv
truth: {column: finding, positive: pneumothorax, negative: normal, exclude: unreadable}
columns: {case: image, subject: patient, split: split, site: site, date: date, fingerprint: sha}
classifiers:
  Device:
    score: device
    scale: probability
    version: "2.1"
    threshold: {specificity: 0.9, split: tune}
    equivocal: equivocal
    failed: error
    parameters: 24
    developed_on: {feature_selection: train, fitting: train, threshold: tune}
  Predicate:
    score: predicate
    version: "1.4"
    threshold: 50
    parameters: 12
    training_cases: 2000
    developed_on: {feature_selection: external, fitting: external, threshold: external}
subgroups: [sex, {column: age, cuts: [50, 70]}]
prevalence: 0.02
criteria:
  - {classifier: Device, metric: sensitivity, above: 0.75}
  - {classifier: Device, metric: specificity, above: 0.80}
  - {classifier: Device, versus: Predicate, metric: auc, above: -0.02}
  - {classifier: Device, metric: sensitivity, group: site, above: 0.70}
dossier: {status: final, guidance: [fda_diagnostic, fda_ai, stard]}
report:
  text:
    intended_use: >
      Everything in this report is simulated, to show the form of a dossier. The imagined device
      flags adult frontal chest radiographs that may show a pneumothorax, so that a radiologist
      reads them sooner. It does not replace the reading.
    design: >
      The simulation imitates a retrospective cohort of consecutive patients, each with one to three
      images. In a real study, this section would say how images were collected and who was blind to
      the device's output.
    population: >
      Simulated adults from five simulated sites. Two sites supplied the development data, and
      three others the test data, from a later period. Age, sex and site have no effect on the
      scores, so any difference between subgroups is chance.
    reference_standard: >
      The simulation set each patient's true class, and marked a few images unreadable at random.
      No person labelled these data.
    sequestration: >
      Test patients were drawn separately from development patients. The device's threshold was
      chosen by rule on the tuning split, and the predicate's was fixed in advance.
    ethics: No people took part, so there was no approval, consent, registration or funding.
    criteria: >
      The goals are examples and have no clinical or regulatory basis, and neither has the number of
      patients. A real study would justify both here, for instance with `evalcore samplesize`.
    limitations: >
      The data are simulated, and say nothing about any real device. The prevalence of about 30% is
      far above the 2% at which such a device might be used, so predictive values are also given at
      2%.
