# Other rules may make the study file, and the files that it names. Both rules here are checkpoints,
# because the study says which files there are, and their bytes give every later key.
checkpoint study:
    input:
        flow.study_file,
    output:
        flow.marker("study"),
    log:
        flow.marker_log("study"),
    localrule: True
    run:
        flow.list_inputs(input, output[0], log[0])


checkpoint sources:
    input:
        flow.study_made,
        flow.sources,
    output:
        flow.marker("sources"),
    log:
        flow.marker_log("sources"),
    localrule: True
    run:
        flow.list_inputs(input, output[0], log[0])
