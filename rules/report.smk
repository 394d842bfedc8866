"""A study's tables and datasets -> report.html, and its figures as files."""

from nonet.report.captions import CAPTIONS

REPORT = f"{RESULTS}/report.html"
OBSERVED = [dataset for dataset in DATASETS if dataset not in SYNTHETIC_AMOUNTS]
TESTED = [run for run in scored() if trained_for(*run)]


include: "functions/report.smk"


rule write_report:
    """One self-contained page: what to use and how far to trust it, predictions, tests and data."""
    input:
        results=report_inputs,
        provenance=PROVENANCE,
    output:
        page=report(REPORT, caption="../workflow/captions/report.rst", category="Report"),
        extras=report_extras(),
    log:
        f"{RESULTS}/logs/write_report.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(1200, 2),
        runtime=minutes(10),
    params:
        captions=CAPTIONS,
        templates=template_digest(),
        code=code_digest("write_report.py"),
    script:
        "../workflow/scripts/write_report.py"
