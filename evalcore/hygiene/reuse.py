"""Whether the test cases have been used in an earlier sealed evaluation."""

from typing import Any

import pandas as pd

from evalcore.hygiene.finding import Evidence, Finding, and_, needs_column, of

ROLES = ("case", "fingerprint", "subject")
_LIMIT = " Evaluations that were not sealed, or were sealed elsewhere, leave no trace in it."


def tested_identifiers(cases: pd.DataFrame) -> dict[str, list[str]]:
    """The distinct identifiers of the test split, for each role that has some."""
    test = cases[cases["split"] == "test"]
    found = {role: test[role].dropna().unique().tolist() for role in ROLES if role in test}
    return {role: values for role, values in found.items() if values}


def test_reuse(evidence: Evidence) -> Finding:
    seals = evidence.seals
    if evidence.study.audit:
        return Finding("not_checked", "An audit reports on its earlier periods again by design.")
    if seals is None:
        message = (
            "There is no record of earlier evaluations to compare with: the plan is not frozen, "
            "and no other result has been sealed."
        )
        return Finding("not_checked", message, needs="a freeze or an earlier seal")
    if reused := [seal for seal in seals if _count(seal) or _by_file(seal)]:
        times = f"{len(reused):,} earlier sealed evaluation{'s' * (len(reused) > 1)}"
        more = [f"{len(reused) - 5:,} more"] * (len(reused) > 5)
        message = f"The test data were used in {times}: {and_([*map(_said, reused[:5]), *more])}."
        return Finding("warn", message, len(reused), len(seals))
    if not any(map(evidence.data.has, ROLES)):
        return needs_column("case", "subject")
    if blind := sum(not seal["shared"] for seal in seals):
        message = (
            f"{of(blind, len(seals), 'earlier sealed evaluations')} cannot be compared: the ledger "
            "lacks digests of the same kind of identifier, or their key."
        )
        return Finding("not_checked", message, needs="the ledger’s digests")
    message = (
        "The study’s ledger holds no earlier sealed evaluation"
        + " of these test cases" * bool(seals)
    )
    return Finding("pass", f"{message}.{_LIMIT}", 0, len(seals))


def _count(seal: dict[str, Any]) -> int:
    return sum(each["count"] for each in seal["shared"].values())


def _by_file(seal: dict[str, Any]) -> bool:
    """Where identifiers cannot be compared, the same bytes still show reuse."""
    return bool(seal["same_file"] and not seal["shared"])


def _said(seal: dict[str, Any]) -> str:
    shares = (
        of(each["count"], each["total"], f"test {role}s")
        for role, each in seal["shared"].items()
        if each["count"]
    )
    facts = [f"run {seal['run'][:12]}", seal["date"], next(shares, "the same data file")]
    facts.append("criteria not met" if seal["criteria_met"] is False else None)
    return f"seal {seal['seal']} ({'; '.join(filter(None, facts))})"
