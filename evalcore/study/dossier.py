"""The keys of a submission's dossier. docs/dossier.md describes them."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from evalcore.study.fields import Lines, Model, as_list

Guidance = Literal[
    "fda_diagnostic", "fda_ai", "fda_pccp", "fda_cad", "stard", "tripod_ai", "eu_ai_act", "ivdr"
]
#: Parts of a dossier that only its author can write.
Topic = Literal[
    "intended_use",
    "design",
    "population",
    "reference_standard",
    "sequestration",
    "modification",
    "suitability",
    "ethics",
]


class Dossier(Model):
    status: Literal["draft", "final"] = "draft"
    guidance: Annotated[list[Guidance], BeforeValidator(as_list)] = [
        "fda_diagnostic",
        "fda_ai",
        "stard",
        "tripod_ai",
    ]
    signatures: Annotated[Lines, Field(max_length=8)] = ["Author", "Statistician", "Approver"]
