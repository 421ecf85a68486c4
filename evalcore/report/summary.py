"""The plain sentences of page one, written from the numbers."""

from collections import Counter

from evalcore.document import numbers
from evalcore.report import labels
from evalcore.report.procedures import TRAINING
from evalcore.results.queries import Record, Results

_NO_CURVE = "Yes/no calls have no curve, so their AUC is not comparable with a score’s."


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
        _agreement(results),
        _readers(results),
        _discrimination(results) if results.classifiers else None,
        _without_overlap(results),
        # Beside criteria, an exploratory test would read as a claim.
        *([_unlike(results)] if results.criteria else [_comparison(results), _margins(results)]),
        _operating_point(results),
        _missing_scores(results),
        _procedure(results),
    ]
    return [sentence for sentence in written if sentence]


def _scope(results: Results, positive: list[str]) -> str:
    counts, many = results.flow["analysed"], len(results.classifiers)
    who = f"{numbers.spelt(many).capitalize()} classifier{'s were' if many > 1 else ' was'}"
    if not counts["rows"]:
        return "There is no test set, so this report makes no claim about a locked model."
    if modalities := len(results.panels.modalities):
        readers = numbers.counted(len(results.panels.design["readers"]), "reader")
        who = f"A panel of {readers}" + f" in {numbers.spelt(modalities)} modalities" * (
            modalities > 1
        )
        who += (
            f" and {numbers.spelt(many)} standalone classifier{'s' * (many > 1)} were"
            if many
            else " was"
        )
    label = f"“{'” or “'.join(positive)}”; " if positive else ""
    share = numbers.percent(counts["positives"] / (counts["rows"] or 1))
    design = ", in numbers fixed by design" if results.design["sampling"] == "enriched" else ""
    if results.design["weighted"] and results.flow["prevalence"] is not None:
        prevalence = numbers.percent(results.flow["prevalence"])
        design += f"; estimates use the sampling weights, which make the prevalence {prevalence}"
    return (
        f"{who} evaluated on a test set of {numbers.sample(counts)}: {counts['positives']:,} "
        f"positive ({label}{share}) and {counts['negatives']:,} negative{design}."
    )


def _readers(results: Results) -> str | None:
    panel = results.panels
    means = [r for name in panel.modalities[:3] if (r := panel.get(name, "auc"))]
    if not means:
        return None
    shown = [_with_interval(results, means[0]), *map(numbers.inline, means[1:])]
    found = (f"{text} for “{r['classifier']}”" for text, r in zip(shown, means, strict=True))
    sentence = f"The readers’ mean AUC was {' and '.join(found)}."
    if panel.design["unread"]:
        read = f"{means[0]['n']:,} of these cases, {means[0]['positives']:,} of them positive"
        sentence = f"The panel read only {read}. On those, t{sentence[1:]}"
        for name, area in list(panel.standalone_areas().items())[:3]:
            sentence += f" “{name}” had {numbers.fixed(area, 3, [1])} on them."
    matched = [r for r in panel.differences if r["metric"] == "sensitivity_at_specificity"]
    if matched:
        return f"{sentence} {_NO_CURVE if results.criteria else _at_own_point(matched[0])}"
    pairs = [r for r in panel.differences if r["metric"] == "auc"]
    if results.criteria or len(pairs) != 1:
        return sentence
    return (
        f"{sentence} The difference, “{pairs[0]['classifier']}” minus “{pairs[0]['versus']}”, was "
        f"{numbers.inline(pairs[0])}."
    )


def _unlike(results: Results) -> str | None:
    return _NO_CURVE if any(r["method"] == "matched" for r in results.estimates) else None


def _at_own_point(record: Record) -> str:
    return (
        f"{_NO_CURVE} At the calls’ own specificity, the sensitivity of “{record['classifier']}” "
        f"minus that of “{record['versus']}” was {numbers.inline(record)}."
    )


def _procedure(results: Results) -> str | None:
    """Beside a locked model, page one gives no figure of the procedure: only that refits failed."""
    procedures, said = results.procedures, []
    for each in procedures.described[: 3 * (not results.flow["analysed"]["rows"])]:
        for metric in procedures.leading[:1]:
            found = procedures.get(each["classifier"], metric)
            assert found
            said.append(
                f"The procedure that trains “{each['classifier']}” has an AUC of "
                f"{_with_interval(results, found)} by {TRAINING[metric].lower()}."
            )
    if failed := sum(len(each["failures"]) for each in procedures.described):
        said.append(f"{numbers.counted(failed, 'refit')} failed; the section on training says why.")
    return " ".join(said)


def _agreement(results: Results) -> str | None:
    if not results.agreement:
        return None
    return (
        "The labels are a comparator’s and no reference standard, so the report gives positive and "
        "negative percent agreement (PPA and NPA), not accuracy."
    )


def _without_overlap(results: Results) -> str | None:
    if not results.without_overlap:
        return None
    area = results.get(results.lead, "auc_without_overlap")
    return (
        f"On the {numbers.counted(area['n'], 'case')} that do not overlap with development, the "
        f"AUC of “{results.lead}” is {numbers.inline(area)}."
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
    first, last = (f"for “{record['classifier']}”" for record in (best, worst))
    if len(known) == 1:
        found = f"was {_with_interval(results, best)} {first}"
    elif len(known) == 2:
        found = f"was {_with_interval(results, best)} {first} and {numbers.inline(worst)} {last}"
    else:
        low, high = _with_interval(results, worst), numbers.inline(best)
        found = f"ranged from {low} {last} to {high} {first}"
    if unknown := len(areas) - len(known):
        found += f", and could not be estimated for {numbers.spelt(unknown)} of the classifiers"
    whole = " on the whole test set" * bool(results.panels.design.get("unread"))
    return f"The area under the ROC curve (AUC){whole} {found}."


def _comparison(results: Results) -> str | None:
    pairs, alpha = results.pairs, 1 - results.design["level"]
    tested = [pair for pair in pairs if pair["p_adjusted"] is not None]
    if len(pairs) == 1:
        others = results.differences(pairs[0], ["sensitivity_at_specificity"])
        if others and others[0]["method"] == "matched":
            return _at_own_point(others[0])
    if not tested:
        return "No difference in AUC could be tested." if pairs else None
    differing = [pair for pair in tested if pair["p_adjusted"] < alpha]
    at = f"at the {numbers.level(alpha)} level"
    if len(pairs) == 1:
        [pair] = pairs
        cases = ""
        if not pair["paired"]:
            cases = " with each on its own cases"
        elif pair["n"] < results.flow["analysed"]["rows"]:
            cases = f" on the {numbers.counted(pair['n'], 'case')} that both scored"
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
    if results.unscored:
        opening = "On the cases scored, and after adjustment for multiple comparisons,"
    if len(differing) == len(pairs):
        return f"{opening} every difference in AUC was statistically significant {at}."
    wins = Counter(pair["classifier" if pair["estimate"] > 0 else "versus"] for pair in differing)
    for name, count in wins.items():
        if count == len(results.classifiers) - 1:
            return (
                f"{opening} “{name}” had a significantly higher AUC than each of the others {at}."
            )
    which = "differences in AUC"
    if len(tested) < len(pairs):
        which += f" that could be tested (of {numbers.spelt(len(pairs))})"
    caution = "; a result that is not significant does not show equivalence"
    return (
        f"{opening} {len(differing):,} of the {len(tested):,} {which} reached statistical "
        f"significance {at}{caution * (len(differing) < len(tested))}."
    )


def _margins(results: Results) -> str | None:
    read = (r for r in results.panels.differences if r["non_inferior"] is not None)
    planned = [*results.margins, *read]
    if not planned:
        return None
    shown = sum(record["non_inferior"] for record in planned)
    if len(planned) > 1:
        return (
            f"Non-inferiority was shown in {shown:,} of the {len(planned):,} comparisons that have "
            "a margin."
        )
    [record] = planned
    return (
        f"“{record['classifier']}” was {'' if shown else 'not '}shown to be non-inferior to "
        f"“{record['versus']}” at a margin of {numbers.margin(record)} "
        f"({labels.measure(record)})."
    )


def _operating_point(results: Results) -> str | None:
    name, threshold = results.lead, results.lead_threshold
    if threshold is None:
        return None
    table = results.table(name, threshold, None, None)
    positives, negatives = table["tp"] + table["fn"], table["fp"] + table["tn"]
    if not (positives and negatives):
        return None
    splits = {
        t["split"] for t in results.tuning if (t["classifier"], t["threshold"]) == (name, threshold)
    }
    own = results.design["classifiers"][name]
    rule = numbers.rule(threshold, own["direction"], whole=not splits, ratings=own["ratings"])
    origin = f", chosen on the {labels.SPLITS[min(splits)]} split" if splits else ""
    unit = "row" if results.design["cluster"] == "case" else "case"
    found, flagged = (
        ("agreed on", "flagged") if results.agreement else ("detected", "wrongly flagged")
    )
    return (
        f"At a score {rule}{origin}, “{name}” {found} {table['tp']:,} of "
        f"{numbers.counted(positives, f'positive {unit}')} and {flagged} {table['fp']:,} of "
        f"{numbers.counted(negatives, f'negative {unit}')}"
        f"{' that it scored' * (name in results.unscored)}"
        f"{' (unweighted counts)' * results.design['weighted']}."
    )


def _missing_scores(results: Results) -> str | None:
    """The classifier whose missing scores could hide the most."""
    if not results.unscored:
        return None

    def fall(name: str) -> float:
        seen, worst = (results.get(name, m)["estimate"] for m in ("auc", "auc_worst_case"))
        return (1 if seen is None else seen) - (worst or 0)

    name, others = max(results.unscored, key=fall), len(results.unscored) - 1
    cases = numbers.counted(results.flow["unscored"][name]["rows"], "case")
    worst = numbers.inline(results.get(name, "auc_worst_case"))
    also = f" Scores are also missing for {numbers.spelt(others)} more of the classifiers."
    return (
        f"“{name}” gave no result for {cases}; its worst-case AUC is {worst}.{also * bool(others)}"
    )
