# A checkpoint, since the verdict decides which later steps there are, and the tables their keys.
checkpoint hygiene:
    input:
        ancient(flow.needs("hygiene")),
    output:
        flow.outputs("hygiene"),
    log:
        flow.log("hygiene"),
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes("hygiene"),
    run:
        flow.run(output, log[0])
