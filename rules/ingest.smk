rule ingest:
    output:
        flow.output("ingest"),
    run:
        flow.run("ingest", wildcards.key)
