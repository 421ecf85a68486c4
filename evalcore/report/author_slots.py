"""The parts of a report that only its author can write."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Slot:
    heading: str
    prompt: str


#: The text that only the author can write, by its key under `report.text`.
SLOTS = {
    "intended_use": Slot("Intended use", "what the classifier is for, who uses it, and on whom"),
    "design": Slot("Study design", "how and when cases were collected, and who was blind to what"),
    "population": Slot("Population", "eligibility, settings, and how well they match intended use"),
    "reference_standard": Slot(
        "Reference standard or comparator", "how each label was established, by whom, and why so"
    ),
    "sequestration": Slot(
        "Sequestration", "how the test data were kept from those who developed it"
    ),
    "modification": Slot(
        "Modification", "what changed since earlier versions, and its likely impact"
    ),
    "suitability": Slot("Choice of measures", "why these measures suit the intended use"),
    "ethics": Slot("Ethics and funding", "approvals, consent, registration, funding and interests"),
    "criteria": Slot("Reasons for the goals", "why each goal and margin, and the sample size"),
    "limitations": Slot("Limitations", "sources of bias, and where the results may not apply"),
}
