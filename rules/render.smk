# One rule for each step of the catalogue that turns the results into files for people.
for step in flow.steps("render"):

    rule:
        name:
            step.name
        input:
            ancient(flow.needs(step.name)),
        output:
            flow.outputs(step.name),
        log:
            flow.log(step.name),
        localrule: True
        run:
            flow.run(output, log[0], threads)
