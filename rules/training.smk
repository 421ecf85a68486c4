rule fit:
    input:
        ancient(flow.inputs("fit")),
    output:
        flow.output("fit"),
    threads: 1
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(60),
    run:
        flow.run("fit", wildcards.key)


rule refit:
    input:
        ancient(flow.inputs("refit")),
    output:
        flow.output("refit"),
    threads: 1
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(240),
    run:
        flow.run("refit", wildcards.key)


rule training:
    input:
        ancient(flow.inputs("training")),
    output:
        flow.output("training"),
    threads: 1
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(60),
    run:
        flow.run("training", wildcards.key)
