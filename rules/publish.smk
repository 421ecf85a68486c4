# The target of `evalcore run`, which then publishes by itself.
rule rendered:
    input:
        flow.rendered,


# The stable names are not outputs of this rule, because Snakemake deletes outputs before a job.
rule publish:
    input:
        flow.rendered,
    output:
        flow.output("publish"),
    localrule: True
    run:
        flow.publish()
