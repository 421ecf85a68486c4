"""The CSV tables, at full precision."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from evalcore.report.procedures import of_procedure, of_readers
from evalcore.results.queries import Record, Results

_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?$)[=+\-@\t\r]")
_PLACES = (
    "prevalence",
    "specificity",
    "sensitivity",
    "risk",
    "score",
    "grade",
    "covariate",
    "budget",
    "training_size",
)
_CURVES = (
    *("roc", "roc_band", "precision_recall", "precision_recall_band", "against_prevalence"),
    *("calibration_bins", "calibration_curve", "net_benefit"),
)


def as_csv(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> bytes:
    """UTF-8 with the mark that Excel needs, and an apostrophe before text that it would run."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return out.getvalue().encode("utf-8-sig")


def _flat(record: Record) -> Record:
    """`at` becomes the column `threshold` and, in estimates, a column for each other place."""
    at = record.get("at") or {}
    flat = {
        "threshold" if field == "at" else field: at.get("threshold") if field == "at" else value
        for field, value in record.items()
    }
    for place in _PLACES if "metric" in record else ():
        value = at.get(place)
        flat[f"at_{place}"] = " to ".join(map(repr, value)) if isinstance(value, list) else value
    return flat


def as_table(records: Iterable[Record]) -> bytes:
    """Records of several kinds in one CSV file, with a column for each field that any has."""
    rows = list(map(_flat, records))
    header = list(dict.fromkeys(field for row in rows for field in row))
    return as_csv(header, (map(row.get, header) for row in rows))


def _flow(flow: Record) -> list[Record]:
    stages = [
        ("read", {None: flow["read"]}),
        ("split", flow["splits"]),
        ("excluded", flow["excluded"]),
    ]
    stages += [("analysed", {None: flow["analysed"]}), ("unscored", flow["unscored"])]
    for kind in ("equivocal", "failed"):
        stages.append((kind, {name: each[kind] for name, each in flow["no_result"].items()}))
    return [
        {"stage": stage, "detail": detail, **counts}
        for stage, parts in stages
        for detail, counts in parts.items()
    ]


def _points(results: Results, curve: str) -> list[Record]:
    return [
        {"classifier": name, **dict(zip(curves[curve], point, strict=True))}
        for name, curves in results.curves.items()
        if curves[curve]
        for point in zip(*curves[curve].values(), strict=True)
    ]


def records(results: Results) -> dict[str, list[Record]]:
    """Every table that has rows, by name."""
    content = results.content
    parts: dict[str, list[Record]] = {"criteria": content["criteria"]}
    parts |= {"estimates": [], "comparisons": [], "subgroups": []}
    for record in content["estimates"]:
        compares = record["versus"] is not None or record["metric"] == "auc_all_equal"
        part = "subgroups" if record["group"] else "comparisons" if compares else "estimates"
        if of_readers(record, results.panels.modalities):
            part = "readers"
        parts.setdefault("training" if of_procedure(record) else part, []).append(record)
    parts |= {
        "confusion": content["confusion"],
        "checks": results.checks,
        "flow": _flow(results.flow),
    }
    if results.audit:
        parts["lights"] = results.audit["lights"]
        parts["periods"] = [
            {field: value for field, value in period.items() if field != "shares"}
            for period in results.audit["periods"]
        ]
    parts["reader_curves"] = [
        {"classifier": curve["classifier"], "reader": curve["reader"], "fpr": x, "tpr": y}
        for curve in results.panels.curves
        for x, y in zip(curve["fpr"], curve["tpr"], strict=True)
    ]
    described = results.procedures.described
    parts["refit_failures"] = [
        {"classifier": each["classifier"], **row} for each in described for row in each["failures"]
    ]
    parts["feature_selection"] = [
        {"classifier": each["classifier"], **row, "refits": each["selection"]["refits"]}
        for each in described
        if each["selection"]
        for row in each["selection"]["features"]
    ]
    parts["joins"] = results.flow["joins"]
    parts["population"] = [
        {"split": split["split"], "group": group, "level": level, "rows": rows}
        for split in results.population
        for group, levels in split["levels"].items()
        for level, rows in levels.items()
    ]
    parts |= {curve: _points(results, curve) for curve in _CURVES}
    parts |= {"thresholds": results.tuning, "best_points": results.best_points}
    parts["hulls"] = [
        {"hull": hull["classifier"], **vertex}
        for hull in results.hulls
        for vertex in hull["vertices"]
    ]
    parts["dominance"] = [
        {field: value for field, value in pair.items() if field != "at"}
        for pair in results.dominance
    ]
    return {name: [_flat(record) for record in rows] for name, rows in parts.items() if rows}


def tables(results: Results) -> dict[str, bytes]:
    return {
        name: as_csv(list(rows[0]), (row.values() for row in rows))
        for name, rows in records(results).items()
    }
