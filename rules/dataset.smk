"""The biological dataset's parts -> the paper's tasks, as a file and in numbers."""

from nonet.evaluation.protocols import PROTOCOLS

add_parts("biological", "with_inner")
ACCOUNTS = ["summary.json", "chains.tsv", "dropped.tsv"] if "biological" in DATASETS else []


rule list_tasks:
    """The paper's tasks, which may be none, and the annotations that they leave out."""
    input:
        unpack(lambda _: part_files("biological", PROTOCOLS["paper"].parts)),
    output:
        **ledger_files("labels"),
        tasks=dataset_file("biological", "tasks"),
    log:
        f"{RESULTS}/logs/list_tasks.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(15),
    params:
        settings=subset(config, "labels"),
        code=code_digest("list_tasks.py"),
    script:
        "../workflow/scripts/list_tasks.py"
