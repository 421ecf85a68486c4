"""Checks that need performance figures, and so run only after the gate."""

from evalcore.hygiene.finding import Finding, Performance


def direction(performance: Performance) -> Finding:
    areas = {
        record["classifier"]: record["estimate"]
        for record in performance.estimates
        if record["metric"] == "auc"
        and record["estimate"] is not None
        and not (record["group"] or record["versus"])
    }
    if not areas:
        return Finding("not_checked", "No AUC could be estimated.")
    backwards = [
        f"“{name}” (declared {performance.study.classifiers[name].direction})"
        for name, area in areas.items()
        if area < 0.5
    ]
    if backwards:
        message = f"The AUC is below 0.5 for {', '.join(backwards)}."
        return Finding("warn", message, len(backwards), len(areas))
    return Finding("pass", "No AUC is below 0.5 in the declared direction.", 0, len(areas))
