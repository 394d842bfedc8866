"""An edge list and labels, with any structures and sequences -> the dataset `own`.

A user's further networks, sets and vectors -> evidence in the datasets of any study.
"""

OWN = config["own"]
LABEL_KEYS = (
    "label_columns",
    "label_separator",
    "label_kind",
    "min_label_size",
    "skip_unknown_nodes",
)
USER_EVIDENCE = {name: key for key in ("networks", "sets", "vectors") for name in config[key]}
if USER_EVIDENCE and not DATASETS:
    refuse("`networks`, `sets` and `vectors` need the study biological, own or synthetic.")
for dataset in [name for name in DATASETS if name in ("biological", "own")] or DATASETS:
    add_parts(dataset, *(f"evidence/{name}" for name in USER_EVIDENCE))


rule read_own_network:
    """The top network, and its nodes with their sequences."""
    input:
        unpack(tracked(**subset(OWN, "edges", "sequences"))),
    output:
        network=dataset_file("own", "network"),
        nodes=dataset_file("own", "nodes"),
        dropped=f"{RESULTS}/dropped/own_sequences.tsv",
    log:
        f"{RESULTS}/logs/read_own_network.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000, 50),
        runtime=minutes(10),
    params:
        columns=OWN["columns"],
        code=code_digest("read_own_network.py"),
    script:
        "../workflow/scripts/read_own_network.py"


rule read_own_labels:
    """The tasks: one set of classes, or a yes-or-no task a label."""
    input:
        unpack(tracked(**subset(OWN, "labels", "hierarchy"))),
        nodes=dataset_file("own", "nodes"),
    output:
        facts=dataset_file("own", "facts"),
        tasks=dataset_file("own", "tasks"),
        annotations=dataset_file("own", "annotations"),
        hierarchy=dataset_file("own", "hierarchy"),
        dropped=f"{RESULTS}/dropped/own_labels.tsv",
    log:
        f"{RESULTS}/logs/read_own_labels.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000, 50),
        runtime=minutes(10),
    params:
        labels=subset(OWN, *LABEL_KEYS),
        settings=PLAN.keys(["labels.aspect", "labels.propagate", "own.min_label_size"]),
        code=code_digest("read_own_labels.py"),
    script:
        "../workflow/scripts/read_own_labels.py"


rule read_own_structures:
    """Level 1, from a folder of structure files or edge lists."""
    input:
        unpack(tracked(structures=OWN["structures"])),
        network=dataset_file("own", "network"),
        nodes=dataset_file("own", "nodes"),
    output:
        non=dataset_file("own", "non"),
        dropped=f"{RESULTS}/dropped/own_structures.tsv",
    log:
        f"{RESULTS}/logs/read_own_structures.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(8000),
        runtime=minutes(60),
    params:
        structures=subset(OWN, "predicted", "chains")
        | {"cutoff": config["contact_cutoff"], "min_plddt": config["min_plddt"]},
        code=code_digest("read_own_structures.py"),
    script:
        "../workflow/scripts/read_own_structures.py"


rule read_user_evidence:
    """One entry of `networks`, `sets` or `vectors`, on a dataset's nodes."""
    input:
        unpack(tracked(file=lambda job: config[USER_EVIDENCE[job.source]][job.source])),
        unpack(lambda job: part_files(job.dataset, ["nodes", "outsiders"])),
    output:
        evidence=dataset_file("{dataset}", "evidence/{source}"),
        dropped=f"{RESULTS}/dropped/{{dataset}}_evidence/{{source}}.tsv",
    log:
        f"{RESULTS}/logs/read_user_evidence/{{dataset}}/{{source}}.log",
    wildcard_constraints:
        source=one_of(USER_EVIDENCE),
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000, 50),
        runtime=minutes(20),
    params:
        key=lambda job: USER_EVIDENCE[job.source],
        code=code_digest("read_user_evidence.py"),
    script:
        "../workflow/scripts/read_user_evidence.py"
