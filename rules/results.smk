rule results:
    input:
        ancient(flow.needs("results")),
    output:
        flow.outputs("results"),
    log:
        flow.log("results"),
    localrule: True
    run:
        flow.run("results", wildcards, log[0])
