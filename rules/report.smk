rule tables:
    input:
        ancient(flow.inputs("tables")),
    output:
        flow.output("tables"),
    run:
        flow.run("tables", wildcards.key)


rule figures:
    input:
        ancient(flow.inputs("figures")),
    output:
        flow.output("figures"),
    run:
        flow.run("figures", wildcards.key)


rule html:
    input:
        ancient(flow.inputs("html")),
    output:
        flow.output("html"),
    run:
        flow.run("html", wildcards.key)


rule workbook:
    input:
        ancient(flow.inputs("workbook")),
    output:
        flow.output("workbook"),
    run:
        flow.run("workbook", wildcards.key)


rule pdf:
    input:
        ancient(flow.inputs("pdf")),
    output:
        flow.output("pdf"),
    run:
        flow.run("pdf", wildcards.key)
