"""A dataset's sequences -> their vectors under a protein language model, as evidence."""

from nonet.config.language_model import is_folder
from nonet.dataset.contents import SEQUENCES

LANGUAGE_MODEL = config["language_model"]
if LANGUAGE_MODEL:
    EMBEDDED = [dataset for dataset in DATASETS if SEQUENCES in PLAN.has(dataset)]
    if DATASETS and not EMBEDDED:
        refuse("`language_model` needs protein sequences. Name a FASTA file as `own.sequences`.")
    for dataset in EMBEDDED:
        add_parts(dataset, "evidence/language_model")

    rule find_language_model:
        """Settle the model's version, and download it here, since compute nodes may be offline."""
        input:
            unpack(tracked(folder=LANGUAGE_MODEL if is_folder(LANGUAGE_MODEL) else None)),
        output:
            model=f"{RESULTS}/language_model/model.json",
        log:
            f"{RESULTS}/logs/find_language_model.log",
        localrule: True
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            mem_mb=memory(1000),
            runtime=minutes(30),
        params:
            settings={"name": LANGUAGE_MODEL},
            code=code_digest("find_language_model.py"),
        script:
            "../workflow/scripts/find_language_model.py"

    rule embed_sequences:
        """One shard of the nodes' vectors. Those in the cache are not computed again."""
        input:
            model=rules.find_language_model.output.model,
            nodes=dataset_file("{dataset}", "nodes"),
        output:
            vectors=f"{RESULTS}/language_model/{{dataset}}/{{chunk}}.npz",
        log:
            f"{RESULTS}/logs/embed_sequences/{{dataset}}/{{chunk}}.log",
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            gpu=1,
            mem_mb=memory(4000),
            runtime=minutes(120),
        params:
            settings={
                "shards": config["language_model_jobs"],
                "cache": config["downloads"]["cache"],
            },
            code=code_digest("embed_sequences.py"),
        script:
            "../workflow/scripts/embed_sequences.py"

    rule join_embeddings:
        """All shards, as one source of evidence."""
        input:
            model=rules.find_language_model.output.model,
            nodes=dataset_file("{dataset}", "nodes"),
            shards=expand(
                rules.embed_sequences.output.vectors,
                chunk=range(config["language_model_jobs"]),
                allow_missing=True,
            ),
        output:
            evidence=dataset_file("{dataset}", "evidence/language_model"),
        log:
            f"{RESULTS}/logs/join_embeddings/{{dataset}}.log",
        localrule: True
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            mem_mb=memory(1000, 3),
            runtime=minutes(10),
        params:
            code=code_digest("join_embeddings.py"),
        script:
            "../workflow/scripts/join_embeddings.py"
