rule results:
    input:
        ancient(flow.needs("results")),
    output:
        flow.outputs("results"),
    log:
        flow.log("results"),
    localrule: True
    run:
        flow.run(output, log[0])
