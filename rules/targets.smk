"""The targets that stop before the report."""


rule data:
    """The networks of networks and their labels."""
    input:
        target(data_files),
    localrule: True


rule graphlet_scores:
    """Scores of the graphlet approaches and of degree, under the paper's protocol."""
    input:
        target(data_files, *early_summary("graphlet_scores").values()),
    localrule: True


rule paper_scores:
    """The same with the paper's deep approaches."""
    input:
        target(data_files, *early_summary("paper_scores").values()),
    localrule: True
