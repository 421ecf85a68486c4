from snakemake.utils import min_version

from evalcore.pipeline.snakemake_api import Flow

min_version("9.27")

flow = Flow(workflow, config, checkpoints)


include: "rules/ingest.smk"
include: "rules/hygiene.smk"
include: "rules/training.smk"
include: "rules/analysis.smk"
include: "rules/report.smk"
include: "rules/publish.smk"


rule all:
    default_target: True
    input:
        flow.published,
