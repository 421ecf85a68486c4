rule ingest:
    input:
        ancient(flow.data),
        ancient(flow.needs("ingest")),
    output:
        flow.outputs("ingest"),
    log:
        flow.log("ingest"),
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes("ingest"),
    run:
        flow.run(output, log[0])
