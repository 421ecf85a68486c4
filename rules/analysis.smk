rule criteria:
    input:
        ancient(flow.inputs("criteria")),
    output:
        flow.output("criteria"),
    threads: 1
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(60),
    run:
        flow.run("criteria", wildcards.key)


rule metrics:
    input:
        ancient(flow.inputs("metrics")),
    output:
        flow.output("metrics"),
    threads: 1
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(60),
    run:
        flow.run("metrics", wildcards.key)


rule compare:
    input:
        ancient(flow.inputs("compare")),
    output:
        flow.output("compare"),
    threads: 1
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(60),
    run:
        flow.run("compare", wildcards.key)


rule readers:
    input:
        ancient(flow.inputs("readers")),
    output:
        flow.output("readers"),
    threads: 1
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(60),
    run:
        flow.run("readers", wildcards.key)


rule sweep:
    input:
        ancient(flow.inputs("sweep")),
    output:
        flow.output("sweep"),
    threads: workflow.cores
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(60),
    run:
        flow.run("sweep", wildcards.key, threads)


rule bootstrap:
    input:
        ancient(flow.inputs("bootstrap")),
    output:
        flow.output("bootstrap"),
    threads: workflow.cores
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(60),
    run:
        flow.run("bootstrap", wildcards.key, threads)


rule period:
    input:
        ancient(flow.inputs("period")),
    output:
        flow.output("period"),
    threads: 1
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(60),
    run:
        flow.run("period", wildcards.key)


rule results:
    input:
        ancient(flow.inputs("results")),
    output:
        flow.output("results"),
    localrule: True
    run:
        flow.run("results", wildcards.key)


rule baseline:
    input:
        ancient(flow.inputs("baseline")),
    output:
        flow.output("baseline"),
    localrule: True
    run:
        flow.run("baseline", wildcards.key)
