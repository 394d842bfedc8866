"""An edge list and labels, with any structures and sequences -> the dataset `own`."""

OWN = config["own"]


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
        code=code_digest("read_own_network.py"),
    script:
        "../workflow/scripts/read_own_network.py"


rule read_own_labels:
    """The tasks: one set of classes, or a yes-or-no task a label."""
    input:
        unpack(tracked(labels=OWN["labels"])),
        network=dataset_file("own", "network"),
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
        labels=subset(OWN, "label_kind", "min_label_size", "skip_unknown_nodes"),
        code=code_digest("read_own_labels.py"),
    script:
        "../workflow/scripts/read_own_labels.py"


rule read_own_structures:
    """Level 1, from a folder of structure files or edge lists."""
    input:
        unpack(tracked(structures=OWN["structures"])),
        network=dataset_file("own", "network"),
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
        structures={
            "cutoff": config["contact_cutoff"],
            "min_plddt": config["min_plddt"] if OWN["predicted"] else 0,
        },
        code=code_digest("read_own_structures.py"),
    script:
        "../workflow/scripts/read_own_structures.py"
