# A checkpoint, since the verdict decides which later steps there are, and the tables their keys.
checkpoint hygiene:
    input:
        ancient(flow.inputs("hygiene")),
    output:
        flow.output("hygiene"),
    threads: 1
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(60),
    run:
        flow.run("hygiene", wildcards.key)
