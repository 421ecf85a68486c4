rule ingest:
    output:
        flow.output("ingest"),
    threads: 1
    resources:
        mem_mb=flow.memory,
        runtime=flow.minutes(60),
    run:
        flow.run("ingest", wildcards.key)
