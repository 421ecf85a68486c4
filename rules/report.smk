rule tables:
    input:
        ancient(flow.inputs("tables")),
    output:
        flow.output("tables"),
    localrule: True
    run:
        flow.run("tables", wildcards.key)


rule figures:
    input:
        ancient(flow.inputs("figures")),
    output:
        flow.output("figures"),
    localrule: True
    run:
        flow.run("figures", wildcards.key)


rule html:
    input:
        ancient(flow.inputs("html")),
    output:
        flow.output("html"),
    localrule: True
    run:
        flow.run("html", wildcards.key)


rule workbook:
    input:
        ancient(flow.inputs("workbook")),
    output:
        flow.output("workbook"),
    localrule: True
    run:
        flow.run("workbook", wildcards.key)


rule pdf:
    input:
        ancient(flow.inputs("pdf")),
    output:
        flow.output("pdf"),
    localrule: True
    run:
        flow.run("pdf", wildcards.key)
