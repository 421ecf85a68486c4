"""The plain sentences of page one, written from the numbers."""

from collections import Counter

from evalcore.report import numbers
from evalcore.report.results import Record, Results


def sentences(results: Results, positive: list[str]) -> list[str]:
    if results.failed:
        return [
            f"The data failed {_failures(results, 'fail')}, so no performance was estimated.",
            "Correct the cause and run the study again. If a finding is acceptable, waive it in "
            "the plan with a reason, which is then printed on this page.",
        ]
    waived = _failures(results, "waived")
    written = [
        _scope(results, positive),
        waived and f"The results may be biased: the author waived the findings of {waived}.",
        _discrimination(results),
        _comparison(results),
        _operating_point(results),
        _missing_scores(results),
    ]
    return [sentence for sentence in written if sentence]


def _scope(results: Results, positive: list[str]) -> str:
    counts, many = results.flow["analysed"], len(results.classifiers)
    who = f"{numbers.spelt(many).capitalize()} classifier{'s were' if many > 1 else ' was'}"
    cases = numbers.counted(counts["rows"], "test case")
    if counts["subjects"]:
        cases += f" from {numbers.counted(counts['subjects'], 'subject')}"
    share = numbers.percent(counts["positives"] / (counts["rows"] or 1))
    design = ""
    if results.design["weighted"]:
        design = "; every estimate uses the sampling weights"
    elif results.design["sampling"] == "enriched":
        design = ", in numbers fixed by design"
    label = f"“{'” or “'.join(positive)}”; " if positive else ""
    return (
        f"{who} evaluated on {cases}: {counts['positives']:,} positive ({label}{share}) and "
        f"{counts['negatives']:,} negative{design}."
    )


def _failures(results: Results, status: str) -> str | None:
    count = sum(check["status"] == status for check in results.checks)
    return f"{numbers.spelt(count)} hygiene check{'s' * (count > 1)}" if count else None


def _with_interval(results: Results, record: Record) -> str:
    if record["lower"] is None:
        return numbers.inline(record)
    level = numbers.level(results.design["level"])
    return f"{numbers.value(record)} ({level} confidence interval {numbers.interval(record)})"


def _discrimination(results: Results) -> str:
    areas = [results.get(name, "auc") for name in results.classifiers]
    known = sorted((a for a in areas if a["estimate"] is not None), key=lambda a: -a["estimate"])
    if not known:
        return "The area under the ROC curve (AUC) could not be estimated."
    best, worst = known[0], known[-1]
    opening = "The area under the ROC curve (AUC)"
    if len(known) == 1:
        return f"{opening} of “{best['classifier']}” was {_with_interval(results, best)}."
    first, last = (f"for “{record['classifier']}”" for record in (best, worst))
    if len(known) == 2:
        other = numbers.inline(worst)
        return f"{opening} was {_with_interval(results, best)} {first} and {other} {last}."
    return (
        f"{opening} ranged from {_with_interval(results, worst)} {last} to "
        f"{numbers.inline(best)} {first}."
    )


def _comparison(results: Results) -> str | None:
    pairs, alpha = results.pairs, 1 - results.design["level"]
    tested = [pair for pair in pairs if pair["p_adjusted"] is not None]
    if not tested:
        return "No difference in AUC could be tested." if pairs else None
    differing = [pair for pair in tested if pair["p_adjusted"] < alpha]
    at = f"at the {numbers.level(alpha)} level"
    if len(pairs) == 1:
        [pair] = pairs
        fewer = pair["n"] < results.flow["analysed"]["rows"]
        cases = f" on the {numbers.counted(pair['n'], 'case')} that both scored" if fewer else ""
        verdict = (
            f"is statistically significant {at}"
            if differing
            else f"is not statistically significant {at}, which does not show equivalence"
        )
        return (
            f"The difference{cases}, “{pair['classifier']}” minus “{pair['versus']}”, was "
            f"{numbers.inline(pair)} and {verdict}."
        )
    opening = "After adjustment for multiple comparisons,"
    if len(differing) == len(pairs):
        return f"{opening} every difference in AUC was statistically significant {at}."
    wins = Counter(pair["classifier" if pair["estimate"] > 0 else "versus"] for pair in differing)
    for name, count in wins.items():
        if count == len(results.classifiers) - 1:
            return (
                f"{opening} “{name}” had a significantly higher AUC than each of the others {at}."
            )
    return (
        f"{opening} {numbers.spelt(len(differing)) if differing else 'none'} of the "
        f"{numbers.spelt(len(pairs))} differences in AUC reached statistical significance {at}; "
        "a result that is not significant does not show equivalence."
    )


def _operating_point(results: Results) -> str | None:
    if not results.operating_points:
        return None
    table = results.operating_points[0]
    name, threshold = table["classifier"], table["at"]["threshold"]
    rule = numbers.rule(threshold, results.design["classifiers"][name]["direction"])
    return (
        f"At a score {rule}, “{name}” detected {table['tp']:,} of "
        f"{numbers.counted(table['tp'] + table['fn'], 'positive case')} and wrongly flagged "
        f"{table['fp']:,} of {numbers.counted(table['fp'] + table['tn'], 'negative case')}."
    )


def _missing_scores(results: Results) -> str | None:
    if not results.unscored:
        return None
    name = max(results.unscored, key=lambda name: results.flow["unscored"][name]["rows"])
    cases = numbers.counted(results.flow["unscored"][name]["rows"], "case")
    worst = numbers.inline(results.get(name, "auc_worst_case"))
    return f"“{name}” gave no score for {cases}; in the worst case its AUC would be {worst}."
