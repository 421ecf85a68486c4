"""What each release changed in an audit's results."""

from dataclasses import replace

from evalcore.analyses.audit.settings import settings_of
from evalcore.archive.comparing.releases import (
    COPIES,
    DIFFERENCES,
    ESTIMATES,
    FIGURES,
    INTERVAL,
    LONE_SUBJECTS,
    PRIVACY,
    SET,
    UNSEEN,
    Change,
    Json,
    has_copies,
    has_lone_subjects,
    has_withheld,
)
from evalcore.outcomes.binary.changes import (
    METHODS_FOR_LONE_SUBJECTS,
    PRECISION_WITH_SUBJECTS,
    SECONDARY,
)
from evalcore.study.schema import Study

LIGHTS = ("audit.lights", "audit.current")


def _is_audit(study: Study, fresh: Json) -> bool:
    return bool(settings_of(study))


def _has_subjects(study: Study, fresh: Json) -> bool:
    """Subjects who recur over the years may not do so within a period."""
    return _is_audit(study, fresh) and bool(study.columns.subject)


def _has_later_rows(study: Study, fresh: Json) -> bool:
    return bool(fresh["flow"]["after_as_of"])


def _has_withheld_period(study: Study, fresh: Json) -> bool:
    return any(
        each["method"] == "withheld" and not each["group"] and not each["at"]
        for each in fresh["estimates"]
    )


_BEFORE_0_4_0 = (
    Change("0.2.0", "further results", "added", ("flow.excluded.immature", "snapshot")),
    replace(PRECISION_WITH_SUBJECTS, traits=(_has_subjects,)),
    Change("0.3.0", "rows after the audit's day", "added", ("flow.after_as_of",)),
    Change("0.3.0", LONE_SUBJECTS, "changed", FIGURES, INTERVAL, traits=(_has_subjects,)),
    Change(
        "0.3.0",
        LONE_SUBJECTS,
        "changed",
        LIGHTS,
        INTERVAL,
        traits=(has_lone_subjects, _has_subjects),
    ),
    replace(METHODS_FOR_LONE_SUBJECTS, traits=(_has_subjects,)),
)
_OF_INTERVALS = (
    Change("0.4.0", COPIES, "changed", LIGHTS, (*INTERVAL, "too_small"), traits=(has_copies,)),
    Change(
        "0.4.0",
        DIFFERENCES,
        "changed",
        ESTIMATES,
        INTERVAL,
        where={"metric": ("auc_change",)},
        unless=SECONDARY,
    ),
    Change("0.4.0", UNSEEN, "changed", ESTIMATES, INTERVAL, where={"metric": ("*_at_budget",)}),
)
_FOR_PRIVACY = (
    Change(
        "0.4.0", PRIVACY, "changed", ("snapshot", "audit.baseline.snapshot", "audit.periods.shares")
    ),
    Change(
        "0.4.0",
        PRIVACY,
        "changed",
        ESTIMATES,
        where={"metric": ("event_rate",), "at": SET},
        traits=(has_withheld,),
    ),
    Change(
        "0.4.0",
        PRIVACY,
        "changed",
        ("estimates", "confusion", "audit.periods.positives", *LIGHTS),
        traits=(_has_withheld_period,),
    ),
    Change(
        "0.4.0",
        PRIVACY,
        "changed",
        ESTIMATES,
        where={"metric": ("psi",), "at": ("*covariate*", "*grade*")},
    ),
    Change("0.4.0", PRIVACY, "changed", ESTIMATES, where={"metric": ("herfindahl",)}),
    # These are adjusted together with those of covariates and of small levels.
    Change(
        "0.4.0",
        PRIVACY,
        "changed",
        ESTIMATES,
        ("p_adjusted",),
        where={"metric": ("psi", "*_change")},
    ),
    Change(
        "0.4.0", PRIVACY, "changed", ESTIMATES, where={"metric": ("psi", "*_change"), "level": SET}
    ),
)

_RULES = "the rules for an audit's lights"
_OF_LIGHTS = (
    Change(
        "0.4.0",
        _RULES,
        "added",
        ("audit.faults", "audit.periods.scored", "audit.periods.predicted"),
    ),
    Change("0.4.0", _RULES, "added", LIGHTS, ("limit", "unjudged")),
    Change("0.4.0", _RULES, "added", LIGHTS, where={"measure": ("data",)}),
    Change(
        "0.4.0",
        _RULES,
        "added",
        ESTIMATES,
        where={"metric": ("prevalence_ratio", "herfindahl_ratio")},
    ),
    Change(
        "0.4.0",
        _RULES,
        "changed",
        ("audit.lights",),
        ("light", "conclusive", "p", "subject", "note", "streak", "persistent"),
    ),
    Change(
        "0.4.0",
        _RULES,
        "changed",
        ("audit.lights",),
        ("size",),
        unless={"measure": ("auc", "psi", "prevalence"), "p": SET},
    ),
)

_LATER = "what an audit does with rows from after its day"
_OF_0_4_0 = (
    *_OF_INTERVALS,
    *_FOR_PRIVACY,
    Change("0.4.0", "the ECB test", "changed", ESTIMATES, where={"method": ("ecb",)}),
    Change(
        "0.4.0",
        "the checks of an audit, which see every period",
        "changed",
        ("checks",),
        ("*",),
        where={"id": ("direction", "too_good", "resubstitution_gap")},
        traits=(_is_audit,),
    ),
    *_OF_LIGHTS,
    Change("0.4.0", _LATER, "changed", ("flow.after_as_of",), traits=(_is_audit,)),
    Change(
        "0.4.0",
        _LATER,
        "changed",
        (
            *("estimates", "confusion", "population", "checks", "design.cluster"),
            *("audit.periods", "audit.baseline", *LIGHTS),
            *("flow.prevalence", "flow.excluded", "flow.analysed", "flow.unscored"),
            "flow.no_result",
        ),
        traits=(_has_later_rows,),
    ),
    # Each must still be one of the stored lights.
    Change("0.4.0", _RULES, "changed", ("audit.current",), ("*",)),
)
CHANGES = (*_BEFORE_0_4_0, *_OF_0_4_0)
