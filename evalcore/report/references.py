"""The names of methods, and the papers that a report cites for them."""

METHODS = {
    "envelope": "Envelope",
    "mover": "MOVER",
    "delong": "DeLong",
    "obuchowski": "Obuchowski",
    "bca": "Bootstrap BCa",
    "percentile": "Bootstrap percentile",
    "wilson": "Wilson",
    "clopper_pearson": "Clopper–Pearson",
    "jeffreys": "Jeffreys",
}

#: Authors, title, journal, and year;volume:pages.
PAPERS = {
    "brown": (
        "Brown LD, Cai TT, DasGupta A",
        "Interval estimation for a binomial proportion",
        "Statistical Science",
        "2001;16:101–133",
    ),
    "clopper": (
        "Clopper CJ, Pearson ES",
        "The use of confidence or fiducial limits illustrated in the case of the binomial",
        "Biometrika",
        "1934;26:404–413",
    ),
    "delong": (
        "DeLong ER, DeLong DM, Clarke-Pearson DL",
        "Comparing the areas under two or more correlated receiver operating characteristic "
        "curves: a nonparametric approach",
        "Biometrics",
        "1988;44:837–845",
    ),
    "efron": (
        "Efron B",
        "Better bootstrap confidence intervals",
        "Journal of the American Statistical Association",
        "1987;82:171–185",
    ),
    "hanley": (
        "Hanley JA, McNeil BJ",
        "The meaning and use of the area under a receiver operating characteristic (ROC) curve",
        "Radiology",
        "1982;143:29–36",
    ),
    "holm": (
        "Holm S",
        "A simple sequentially rejective multiple test procedure",
        "Scandinavian Journal of Statistics",
        "1979;6:65–70",
    ),
    "koopman": (
        "Koopman PAR",
        "Confidence intervals for the ratio of two binomial proportions",
        "Biometrics",
        "1984;40:513–517",
    ),
    "newcombe": (
        "Newcombe RG",
        "Confidence intervals for an effect size measure based on the Mann–Whitney statistic. "
        "Part 2: asymptotic methods and evaluation",
        "Statistics in Medicine",
        "2006;25:559–573",
    ),
    "obuchowski": (
        "Obuchowski NA",
        "Nonparametric analysis of clustered ROC curve data",
        "Biometrics",
        "1997;53:567–578",
    ),
    "simel": (
        "Simel DL, Samsa GP, Matchar DB",
        "Likelihood ratios with confidence: sample size estimation for diagnostic test studies",
        "Journal of Clinical Epidemiology",
        "1991;44:763–770",
    ),
    "wilson": (
        "Wilson EB",
        "Probable inference, the law of succession, and statistical inference",
        "Journal of the American Statistical Association",
        "1927;22:209–212",
    ),
    "zou": (
        "Zou GY, Donner A",
        "Construction of confidence limits about effect measures: a general approach",
        "Statistics in Medicine",
        "2008;27:1693–1702",
    ),
}
