"""Multilayer networks -> alignments and similarities of a user's pairs, and pyMulSim's experiment."""

PAIR_FILES = ("source", "target", "known", "prior", "node_layers")
PAIR_TABLES = ("alignment", "measures", "similarity", "conserved", "modules")
ALIGNMENT = config["alignment"]
PAIRS = ALIGNMENT["pairs"] if "alignment" in config["studies"] else {}
EMBEDDING_MODULES = ("nonet.multilayer.embeddings.gin", "nonet.multilayer.embeddings.walks")
EXPERIMENT = ALIGNMENT["experiment"]
EXPERIMENT_TABLES = ("correctness", "classification", "tests")

ALIGNMENT_FILES = [
    f"{RESULTS}/alignment/pairs/{pair}/{table}.tsv" for pair in PAIRS for table in PAIR_TABLES[:2]
]
if "alignment" in config["studies"] and (
    not PAIRS if ALIGNMENT["run_experiment"] is None else ALIGNMENT["run_experiment"]
):
    for table in (*EXPERIMENT_TABLES, "summary"):
        ALIGNMENT_FILES.append(f"{RESULTS}/tables/alignment_{table}.tsv")


include: "functions/align.smk"


rule align_pair:
    """One pair of a user's networks: the alignment and its page, and the most similar nodes."""
    input:
        unpack(pair_files),
    output:
        **{table: f"{RESULTS}/alignment/pairs/{{pair}}/{table}.tsv" for table in PAIR_TABLES},
        page=f"{RESULTS}/alignment/pairs/{{pair}}/report.html",
    log:
        f"{RESULTS}/logs/align_pair/{{pair}}.log",
    wildcard_constraints:
        pair=one_of(PAIRS),
    conda:
        "../envs/nonet.yaml"
    threads: 4
    resources:
        mem_mb=memory(3000, 100),
        runtime=minutes(20, 1),
    params:
        pair=lambda w: {k: v for k, v in PAIRS[w.pair].items() if k not in PAIR_FILES}
        | {"seed": config["seed"]},
        code=code_digest("align_pair.py", *EMBEDDING_MODULES),
    script:
        "../workflow/scripts/align_pair.py"


rule align_noisy_copies:
    """One method on all of the experiment's networks and their noisy, shuffled copies."""
    input:
        unpack(tracked(mnhd=EXPERIMENT["mnhd"])),
    output:
        **{
            table: f"{RESULTS}/alignment/experiment/{{method}}/{table}.parquet"
            for table in EXPERIMENT_TABLES
        },
    log:
        f"{RESULTS}/logs/align_noisy_copies/{{method}}.log",
    wildcard_constraints:
        method=one_of(EXPERIMENT["methods"]),
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=minutes(30),
    params:
        experiment=subset(EXPERIMENT, "networks", "noise", "threshold", *"nmpqz")
        | {"seed": config["seed"]},
        code=code_digest("align_noisy_copies.py", *EMBEDDING_MODULES),
    script:
        "../workflow/scripts/align_noisy_copies.py"


rule tabulate_alignment:
    """The experiment's tables, for all methods."""
    input:
        **{
            table: [
                f"{RESULTS}/alignment/experiment/{method}/{table}.parquet"
                for method in dict.fromkeys(EXPERIMENT["methods"])
            ]
            for table in EXPERIMENT_TABLES
        },
    output:
        **{
            table: f"{RESULTS}/tables/alignment_{table}.tsv"
            for table in (*EXPERIMENT_TABLES, "summary")
        },
    log:
        f"{RESULTS}/logs/tabulate_alignment.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(600),
        runtime=minutes(5),
    params:
        code=code_digest("tabulate_alignment.py"),
    script:
        "../workflow/scripts/tabulate_alignment.py"
