"""GO and the proteins with a structure -> annotations and tasks; summary.json and dropped.tsv."""

# In the order of the data's flow.
DATA_STAGES = [
    *("network", "identifiers", "candidates", "best_hits", "structure_files", "structures"),
    *GAF_SOURCES,
    "labels",
]
ANNOTATION_SETTINGS = {
    "taxon": config["organism"]["taxon"],
    **subset(config["labels"], "aspect", "evidence"),
}


rule go_annotations:
    """One aspect of the ontology, and its annotations of the network's proteins."""
    input:
        **source_files("ontology", "annotations"),
        nodes=dataset_file("biological", "nodes"),
        annotation_keys=rules.map_proteins.output.annotation_keys,
    output:
        **ledger_files("annotations"),
        facts=dataset_file("biological", "facts"),
        hierarchy=dataset_file("biological", "hierarchy"),
        annotations=dataset_file("biological", "annotations"),
        evidence=f"{RESULTS}/mapping/evidence.parquet",
    log:
        f"{RESULTS}/logs/go_annotations.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(1500),
        runtime=minutes(15),
    params:
        settings=ANNOTATION_SETTINGS,
        facts={"name": "biological", "simulated": config["simulate"]},
        code=code_digest("go_annotations.py"),
    script:
        "../workflow/scripts/go_annotations.py"


if "earlier_annotations" in SOURCES:
    add_parts("biological", "earlier/annotations")

    rule earlier_annotations:
        """The annotations of an older release, in today's terms."""
        input:
            **source_files("ontology", "earlier_annotations"),
            nodes=dataset_file("biological", "nodes"),
            annotation_keys=rules.map_proteins.output.annotation_keys,
            evidence=rules.go_annotations.output.evidence,
        output:
            annotations=dataset_file("biological", "earlier/annotations"),
            dropped=ledger_files("earlier_annotations")["dropped"],
        log:
            f"{RESULTS}/logs/earlier_annotations.log",
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            mem_mb=memory(1500),
            runtime=minutes(15),
        params:
            settings=ANNOTATION_SETTINGS,
            code=code_digest("earlier_annotations.py"),
        script:
            "../workflow/scripts/earlier_annotations.py"


rule data_summary:
    """What the biological dataset holds, and all that was left out on the way."""
    input:
        network=rules.interaction_network.output.network,
        nodes=rules.map_proteins.output.nodes,
        chains=f"{RESULTS}/chains.tsv",
        tasks=dataset_file("biological", "tasks"),
        dropped=[ledger_files(stage)["dropped"] for stage in DATA_STAGES],
        mapping=[
            ledger_files(stage)["funnel"]
            for stage in ("network", "identifiers", "candidates", "structure_files")
        ],
        labelling=[ledger_files(stage)["funnel"] for stage in ("annotations", "labels")],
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
