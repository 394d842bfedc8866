"""Problems (training and validation labels) and features -> each approach's test scores."""


rule train:
    """Fit one approach to a chunk of problems, and score their test nodes."""
    input:
        unpack(
            lambda wildcards: needed_files(
                wildcards.dataset,
                APPROACHES[wildcards.approach].needs,
                PROTOCOLS[wildcards.protocol].forecast,
            )
        ),
        problems=split_file("{dataset}", "{protocol}", "problems"),
    output:
        scores=f"{RESULTS}/trained/{{dataset}}/{{protocol}}/{{approach}}/{{chunk}}.parquet",
        details=f"{RESULTS}/trained/{{dataset}}/{{protocol}}/{{approach}}/{{chunk}}.jsonl",
        usage=f"{RESULTS}/benchmarks/train/{{dataset}}/{{protocol}}/{{approach}}/{{chunk}}.tsv",
    log:
        f"{RESULTS}/logs/train/{{dataset}}/{{protocol}}/{{approach}}/{{chunk}}.log",
    wildcard_constraints:
        approach=one_of(name for name, approach in APPROACHES.items() if not approach.gpu),
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000, 8),
        runtime=minutes(60, 1),
    params:
        call=lambda wildcards: call_of(
            APPROACHES[wildcards.approach],
            APPROACHES[wildcards.approach].arguments(config, PLAN.has(wildcards.dataset)),
            "train.py",
        ),
        chunk=lambda wildcards: {
            "chunk": int(wildcards.chunk),
            "chunks": PLAN.chunks(wildcards.dataset, wildcards.approach),
        },
    script:
        "../workflow/scripts/train.py"


use rule train as train_on_gpu with:
    wildcard_constraints:
        approach=one_of(name for name, approach in APPROACHES.items() if approach.gpu),
    resources:
        gpu=1,
        mem_mb=memory(3000, 8),
        runtime=minutes(120, 2),
