# One rule for each step of the catalogue that prepares what the analyses read.
for step in flow.steps("fit"):

    rule:
        name:
            step.name
        input:
            ancient(flow.needs(step.name)),
        output:
            flow.outputs(step.name),
        log:
            flow.log(step.name),
        localrule: step.local
        threads: flow.threads(step.name)
        resources:
            mem_mb=flow.memory,
            runtime=flow.minutes(step.name),
        run:
            flow.run(output, log[0], threads)
