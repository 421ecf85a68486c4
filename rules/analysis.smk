rule criteria:
    input:
        ancient(flow.inputs("criteria")),
    output:
        flow.output("criteria"),
    run:
        flow.run("criteria", wildcards.key)


rule metrics:
    input:
        ancient(flow.inputs("metrics")),
    output:
        flow.output("metrics"),
    run:
        flow.run("metrics", wildcards.key)


rule compare:
    input:
        ancient(flow.inputs("compare")),
    output:
        flow.output("compare"),
    run:
        flow.run("compare", wildcards.key)


rule bootstrap:
    input:
        ancient(flow.inputs("bootstrap")),
    output:
        flow.output("bootstrap"),
    threads: workflow.cores
    run:
        flow.run("bootstrap", wildcards.key, threads)


rule period:
    input:
        ancient(flow.inputs("period")),
    output:
        flow.output("period"),
    run:
        flow.run("period", wildcards.key)


rule results:
    input:
        ancient(flow.inputs("results")),
    output:
        flow.output("results"),
    run:
        flow.run("results", wildcards.key)
