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


# These only give other rules a published file by its path, once the study has passed. Each has one
# output, so that asking for a file which the study does not make has Snakemake delete no other.
for name in flow.report_names:

    rule:
        name:
            name.replace(".", "_")
        input:
            flow.marker("published"),
        output:
            update(flow.published(name)),


rule table:
    input:
        flow.marker("published"),
    output:
        update(flow.published("tables/{name}.csv")),


rule plot:
    input:
        flow.marker("published"),
    output:
        update(flow.published("figures/{name}")),
