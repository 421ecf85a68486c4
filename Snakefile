from snakemake.utils import min_version

from evalcore.pipeline.snakemake_api import RuleSupport

min_version("9.27")

flow = RuleSupport(workflow, config, checkpoints)


include: "rules/sources.smk"
include: "rules/ingest.smk"
include: "rules/hygiene.smk"
include: "rules/fit.smk"
include: "rules/analyse.smk"
include: "rules/results.smk"
include: "rules/render.smk"
include: "rules/publish.smk"


rule all:
    default_target: True
    input:
        flow.published("report.html"),
        flow.published("report.pdf"),
        flow.published("results.json"),
