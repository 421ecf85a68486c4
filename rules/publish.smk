# The target of `evalcore run`, which then publishes by itself.
rule rendered:
    input:
        flow.rendered,


# Fails unless the study passed. The stable names are not its outputs, because Snakemake would
# delete them before the job, and again when a failing study has left its report.
rule publish:
    input:
        flow.marker("sources"),
        flow.rendered,
    output:
        flow.marker("published"),
    log:
        flow.marker_log("published"),
    localrule: True
    run:
        flow.publish(log[0])


# These only give other rules the published files by their paths, once the study has passed.
rule report:
    input:
        flow.marker("published"),
    output:
        [update(path) for path in flow.reports],


rule table:
    input:
        flow.marker("published"),
    output:
        update(flow.exhibit("tables")),


rule plot:
    input:
        flow.marker("published"),
    output:
        update(flow.exhibit("figures")),
