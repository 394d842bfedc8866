"""GO -> the hierarchy and the annotations; all stages' accounts -> summary.json and dropped.tsv."""

# In the order of the data's flow.
DATA_STAGES = ["network", *["candidates"] * USES_PDB, "structures", "annotations", "labels"]
EARLIER_FILES = {
    "earlier": dataset_file("biological", "earlier/annotations"),
    "cut": f"{RESULTS}/mapping/earlier.json",
}
add_parts("biological", *["earlier/annotations"] * IS_DATED)


rule go_annotations:
    """The ontology, and its annotations of the network's proteins, now and at the earlier date."""
    input:
        unpack(source_files("ontology", *GAF_SOURCES)),
        nodes=dataset_file("biological", "nodes"),
        annotation_keys=rules.map_proteins.output.annotation_keys,
    output:
        **ledger_files("annotations"),
        **(EARLIER_FILES if IS_DATED else {}),
        facts=dataset_file("biological", "facts"),
        hierarchy=dataset_file("biological", "hierarchy"),
        annotations=dataset_file("biological", "annotations"),
    log:
        f"{RESULTS}/logs/go_annotations.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(2500),
        runtime=minutes(15),
    params:
        settings={"taxon": config["organism"]["taxon"], "evidence": config["labels"]["evidence"]},
        facts={"name": "biological", "simulated": config["simulate"]},
        code=code_digest("go_annotations.py"),
    script:
        "../workflow/scripts/go_annotations.py"


rule data_summary:
    """What the biological dataset holds, and all that was left out on the way."""
    input:
        network=dataset_file("biological", "network"),
        nodes=dataset_file("biological", "nodes"),
        tasks=dataset_file("biological", "tasks"),
        chains=f"{RESULTS}/chains.tsv",
        dropped=[ledger_files(stage)["dropped"] for stage in DATA_STAGES],
        funnels=[ledger_files(stage)["funnel"] for stage in DATA_STAGES],
    output:
        summary=f"{RESULTS}/summary.json",
        dropped=f"{RESULTS}/dropped.tsv",
        funnel=f"{RESULTS}/tables/funnel.tsv",
    log:
        f"{RESULTS}/logs/data_summary.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(15),
    params:
        settings={"simulated": config["simulate"]},
        code=code_digest("data_summary.py"),
    script:
        "../workflow/scripts/data_summary.py"
